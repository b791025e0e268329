"""`applyInArrow` on groups and cogroups behaves as it does in PySpark."""

import io
from unittest import mock

import pyarrow as pa
import pytest
from column_strategies import ALL_TYPES, batches, examples, schema_of, schemas
from hypothesis import given
from hypothesis import strategies as st
from pyspark.sql import types
from udf_harness import (
    BY_NAME,
    Task,
    accelerated,
    as_struct,
    assert_same_as_pyspark,
    calls_into_pyspark,
    group_offsets,
    input_stream,
    run,
    set_up,
)

SCHEMA = schema_of(types.LongType(), types.StringType())
BATCH = pa.record_batch([[1], ["a"]], SCHEMA.names)
TABLE = pa.Table.from_batches([BATCH])
ANNOTATED = pa.schema([pa.field("c0", pa.int64(), False, {"a": "b"}), ("c1", pa.string())])

pytestmark = pytest.mark.oldest


def grouped(schema, groups, function):
    offsets = group_offsets([0], range(len(schema)))
    inputs = [[list(map(as_struct, group))] for group in groups]
    return Task("SQL_GROUPED_MAP_ARROW_UDF", lambda key, t: function(t), schema, offsets, inputs)


def cogrouped(schema, groups, function):
    offsets = 2 * group_offsets([0], range(len(schema)))
    inputs = [[[group[0].slice(0, 0)], group] for group in groups]
    return Task("SQL_COGROUPED_MAP_ARROW_UDF", lambda k, a, b: function(b), schema, offsets, inputs)


both_kinds = pytest.mark.parametrize("kind", [grouped, cogrouped])


@both_kinds
@examples(25)
@given(schema=schemas(ALL_TYPES), data=st.data())
def test_tables_of_any_types(kind, schema, data):
    group = st.lists(batches(schema, tame=True, min_rows=1), min_size=1, max_size=2)
    groups = data.draw(st.lists(group, min_size=1, max_size=2))
    assert assert_same_as_pyspark(kind(schema, groups, lambda table: table)).arguments


@both_kinds
@pytest.mark.parametrize("by_name", ["true", "false"])
@pytest.mark.parametrize(
    "other",
    [
        None,
        BATCH,
        pa.table({}),
        TABLE.select([]),
        TABLE.slice(0, 0),
        TABLE.select([0]).slice(0, 0),
        TABLE.select([0, 0, 1]),
        TABLE.replace_schema_metadata({"a": "b"}),
        TABLE.cast(ANNOTATED),
        pa.Table.from_batches([BATCH.slice(0, 0), BATCH, BATCH.slice(0, 0), BATCH]),
        TABLE.select([0]),
        TABLE.select([1, 0]),
        TABLE.rename_columns(["x", "y"]),
        pa.table({"c0": [1.0], "c1": ["a"]}),
    ],
)
@pytest.mark.parametrize("keys", [(1, 2, 2, 1), (2, 2, 1), (2, 2)], ids=str)
def test_each_result_is_verified(kind, by_name, other, keys):
    def choose(table):
        return TABLE if table["c0"][0].as_py() == 1 else other

    groups = [[pa.record_batch([[key], ["b"]], SCHEMA.names)] for key in keys]
    assert_same_as_pyspark(kind(SCHEMA, groups, choose)._replace(settings={BY_NAME: by_name}))


@both_kinds
def test_fields_that_are_required_or_have_metadata(kind):
    assert_same_as_pyspark(kind(SCHEMA, [TABLE.cast(ANNOTATED).to_batches()] * 3, lambda t: t))


@pytest.mark.parametrize("keys", [[], [1], [1, 0]], ids=str)
@pytest.mark.parametrize("values", [[], [1], [1, 0, 1]], ids=str)
@pytest.mark.parametrize("wants_key", [False, True])
def test_any_choice_of_keys_and_values(keys, values, wants_key):
    offsets = group_offsets(keys, values)
    task = grouped(SCHEMA, [[BATCH, BATCH]] * 2, lambda _: TABLE)._replace(offsets=offsets)
    assert_same_as_pyspark(task if wants_key else task._replace(function=lambda _: TABLE))

    other, empty = pa.record_batch([[2], ["b"]], SCHEMA.names), BATCH.slice(0, 0)
    task = cogrouped(SCHEMA, [], lambda _: TABLE)._replace(
        offsets=offsets + group_offsets(keys, [0]),
        inputs=[[[BATCH], [other]], [[empty], [other]], [[BATCH], [empty]]],
    )
    assert_same_as_pyspark(task if wants_key else task._replace(function=lambda a, b: TABLE))


@both_kinds
def test_more_groups_cost_no_more_type_checks(kind):
    def count_checks(group_count):
        with calls_into_pyspark() as calls:
            outcome = run(accelerated, kind(SCHEMA, [[BATCH]] * group_count, lambda table: table))
        assert len(outcome.result) == group_count
        return calls["verify_arrow_result"] + calls["enforce_schema"]

    assert count_checks(5) == count_checks(1) == 1


@both_kinds
def test_small_and_large_groups_in_turn(kind):
    sizes = [1, 5000, 2, 3, 5000, 1]
    groups = [[pa.record_batch([range(n), ["a"] * n], SCHEMA.names)] for n in sizes]
    assert len(assert_same_as_pyspark(kind(SCHEMA, groups, lambda table: table)).result) == 6


@both_kinds
def test_more_small_groups_cost_no_more_readers_and_one_write_each(kind):
    def count(group_count):
        task = kind(SCHEMA, [[BATCH]] * group_count, lambda table: table)
        function, _, reader, writer = set_up(accelerated, task)
        output = mock.Mock(wraps=io.BytesIO(), closed=False)
        with mock.patch.object(pa.ipc, "open_stream", wraps=pa.ipc.open_stream) as open_stream:
            writer.dump_stream(function(0, reader.load_stream(input_stream(task))), output)
        return open_stream.call_count, output.write.call_count - group_count

    assert count(5) == count(1)
