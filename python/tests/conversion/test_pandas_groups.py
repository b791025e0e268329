"""Grouped, cogrouped, aggregate and window UDFs behave as they do in PySpark."""

import decimal
import gc
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from column_strategies import ALL_TYPES, NESTED, SCALARS, batches, examples, schema_of, schemas
from hypothesis import given
from hypothesis import strategies as st
from pyspark.sql import types
from pyspark.util import PythonEvalType
from udf_harness import (
    IS_PANDAS_3,
    RELEASE,
    Task,
    accelerated,
    assert_converted_in_bulk,
    assert_same_as_pyspark,
    group_offsets,
    input_stream,
    run,
    set_up,
)


def apply_in_pandas(schema, groups):
    offsets = group_offsets([0], range(len(schema)))
    inputs = [[group] for group in groups]
    return Task("SQL_GROUPED_MAP_PANDAS_UDF", lambda key, frame: frame, schema, offsets, inputs)


def apply_to_iterator(schema, groups):
    return apply_in_pandas(schema, groups)._replace(eval_type="SQL_GROUPED_MAP_PANDAS_ITER_UDF")


def cogroup(schema, groups):
    offsets = 2 * group_offsets([0], range(len(schema)))
    inputs = [[[group[0].slice(0, 0)], group] for group in groups]
    return Task("SQL_COGROUPED_MAP_PANDAS_UDF", lambda key, a, b: b, schema, offsets, inputs)


def aggregate(schema, groups):
    inputs = [[group] for group in groups]
    return Task("SQL_GROUPED_AGG_PANDAS_UDF", lambda s: len(s), types.LongType(), [0], inputs)


def aggregate_iterator(schema, groups):
    return aggregate(schema, groups)._replace(
        eval_type="SQL_GROUPED_AGG_PANDAS_ITER_UDF", function=lambda parts: sum(map(len, parts))
    )


def window(schema, groups):
    bounds = {"window_bound_types": "unbounded", "pandas_window_bound_types": "unbounded"}
    return aggregate(schema, groups)._replace(
        eval_type="SQL_WINDOW_AGG_PANDAS_UDF", settings=bounds
    )


def bounded_window(schema, groups):
    def with_bounds(batch):
        rows = np.arange(batch.num_rows, dtype=np.int32)
        return pa.record_batch([rows // 2, rows, batch.column(0)], ["_0", "_1", "_2"])

    task = window(schema, [list(map(with_bounds, group)) for group in groups])
    return task._replace(offsets=[0, 1, 2], settings=dict.fromkeys(task.settings, "bounded"))


KINDS = [apply_in_pandas, cogroup, aggregate, window, bounded_window]
if hasattr(PythonEvalType, "SQL_GROUPED_MAP_PANDAS_ITER_UDF"):
    KINDS.append(apply_to_iterator)
if hasattr(PythonEvalType, "SQL_GROUPED_AGG_PANDAS_ITER_UDF"):
    KINDS.append(aggregate_iterator)


@pytest.mark.parametrize("kind", KINDS)
@examples(40)
@given(schema=schemas(ALL_TYPES), data=st.data())
def test_groups_of_any_types(kind, schema, data):
    group = st.lists(batches(schema, min_rows=1), min_size=1, max_size=2)
    assert_same_as_pyspark(kind(schema, data.draw(st.lists(group, min_size=1, max_size=2))))


@pytest.mark.parametrize("kind", KINDS)
@examples(15)
@given(schema=schemas(SCALARS), data=st.data())
def test_small_groups_are_converted_in_bulk(kind, schema, data):
    groups = data.draw(st.lists(batches(schema, tame=True, min_rows=1), min_size=1, max_size=2))
    assert_converted_in_bulk(kind(schema, [[batch] for batch in groups]))


@pytest.mark.parametrize("kind", [apply_in_pandas, cogroup, aggregate, window])
@pytest.mark.parametrize("spark_type", SCALARS + NESTED, ids=lambda each: each.simpleString())
@examples(5)
@given(data=st.data())
def test_a_group_of_several_batches_is_converted_in_bulk(kind, spark_type, data):
    schema = schema_of(spark_type)
    group = data.draw(st.lists(batches(schema, tame=True, min_rows=1), min_size=2, max_size=3))
    if IS_PANDAS_3 and kind is cogroup and spark_type == types.StringType():
        # PySpark cannot send back the strings that it handed over in chunks.
        assert_same_as_pyspark(kind(schema, [group]))
        return
    # PySpark 4.2 converts each batch for these, and leaves it to pandas to reconcile the dtypes.
    may_concat = RELEASE == (4, 2) and kind in (aggregate, window)
    assert_converted_in_bulk(kind(schema, [group]), allowed={"concat"} if may_concat else set())


@pytest.mark.parametrize("kind", KINDS)
def test_a_null_changes_the_dtype_of_its_own_group_only(kind):
    schema = schema_of(types.LongType())
    whole, holed = (pa.record_batch([[1, last]], schema.names) for last in (2, None))
    assert_same_as_pyspark(kind(schema, [[whole, whole], [whole, holed], [whole]]))


@pytest.mark.parametrize("keys", [[], [1], [1, 0]], ids=str)
@pytest.mark.parametrize("values", [[], [1], [1, 0, 1]], ids=str)
@pytest.mark.parametrize("wants_key", [False, True])
def test_any_choice_of_keys_and_values(keys, values, wants_key):
    schema = schema_of(types.LongType(), types.StringType())
    one, other = (pa.record_batch([[n], [str(n)]], schema.names) for n in (1, 2))
    empty, result = one.slice(0, 0), one.to_pandas()
    offsets = group_offsets(keys, values)

    task = apply_in_pandas(schema, [[one, one], [other]])._replace(offsets=offsets)
    function = (lambda key, a: result) if wants_key else (lambda a: result)
    assert_same_as_pyspark(task._replace(function=function))

    if apply_to_iterator in KINDS:
        # It leaves the rest of its group unread.
        def first(parts):
            return [result] * len(next(parts))

        function = (lambda key, parts: first(parts)) if wants_key else first
        iterating = task._replace(eval_type="SQL_GROUPED_MAP_PANDAS_ITER_UDF", function=function)
        assert_same_as_pyspark(iterating)

    task = cogroup(schema, [])._replace(
        function=(lambda key, a, b: result) if wants_key else (lambda a, b: result),
        offsets=offsets + group_offsets(keys, [0]),
        inputs=[[[one], [other]], [[empty], [other]], [[one], [empty]]],
    )
    assert_same_as_pyspark(task)


@pytest.mark.parametrize("kind", [aggregate, window])
@pytest.mark.parametrize(
    "result",
    [
        1,
        -(2**63),
        2**63,
        2**70,
        1.5,
        np.nan,
        True,
        np.int64(3),
        np.float64(2),
        np.True_,
        np.float32(0.1),
        np.int8(1),
        None,
        "1",
        [1],
        decimal.Decimal(1),
    ],
    ids=repr,
)
def test_aggregates_of_any_class(kind, result):
    task = kind(None, [[pa.record_batch([[1, 2]], ["c0"])]])._replace(function=lambda _: result)
    for spark_type in SCALARS:
        assert_same_as_pyspark(task._replace(return_type=spark_type))


@pytest.mark.parametrize("kind", [apply_in_pandas, cogroup, aggregate, window])
def test_a_group_of_numbers_needs_no_series_constructor_or_stream_reader(kind):
    schema = schema_of(types.LongType())
    task = kind(schema, [[pa.record_batch([[1, 2]], schema.names)]] * 3)
    function, _, reader, _ = set_up(accelerated, task)
    constructing = mock.patch.object(pd.Series, "__init__")
    opening = mock.patch.object(pa.ipc, "open_stream", wraps=pa.ipc.open_stream)
    with constructing as constructor, opening as open_stream:
        assert len(list(function(0, reader.load_stream(input_stream(task))))) == 3
    assert not constructor.called
    # PySpark 4.0 has one stream for all groups, except for cogroups.
    assert open_stream.call_count == (RELEASE == (4, 0) and kind is not cogroup)


def test_window_frames_are_sliced_without_pandas_indexers():
    schema = schema_of(types.LongType())
    task = bounded_window(schema, [[pa.record_batch([[1, 2, 3]], schema.names)]])
    indexed = []
    iloc = pd.Series.iloc.fget
    spy = property(lambda series: indexed.append(series.name) or iloc(series))
    with mock.patch.object(pd.Series, "iloc", spy):
        assert len(run(accelerated, task).arguments) == 3
    assert "_2" not in indexed


def test_a_function_may_write_to_its_frame():
    def overwrite(key, frame):
        frame.iloc[0, 0] = 7
        frame.loc[1, "c1"] = 8
        frame["c0"] += key[0]
        return frame

    schema = schema_of(types.LongType(), types.LongType())
    task = apply_in_pandas(schema, [[pa.record_batch([[1, 1], [3, 4]], schema.names)]])
    assert_converted_in_bulk(task._replace(function=overwrite))


def test_a_function_imports_the_real_pandas():
    imported = []

    def import_pandas(frame):
        import pandas

        imported.append(pandas)
        return frame

    schema = schema_of(types.LongType())
    task = apply_in_pandas(schema, [[pa.record_batch([[1]], schema.names)]])
    run(accelerated, task._replace(function=import_pandas))
    assert imported == [pd]


def test_no_input_outlives_its_task():
    schema = schema_of(types.LongType(), types.StringType())
    task = apply_in_pandas(schema, [[pa.record_batch([[1], ["a"]], schema.names)]])
    run(accelerated, task)

    def count_data():
        classes = (pd.DataFrame, pd.Series, pa.RecordBatch, pa.Table)
        return sum(type(each) in classes for each in gc.get_objects())

    gc.collect()
    before = count_data()
    # Shared memory is recycled by reference counts, so a cycle would hold it too long.
    gc.disable()
    try:
        run(accelerated, task)
        assert count_data() == before
    finally:
        gc.enable()
