"""A plain udf or udtf gets the objects, and Spark the pickles or the error, as through PySpark."""

import datetime
import io
import pickle
import struct
import threading
from decimal import Decimal
from unittest import mock

import pytest
from pyspark import worker
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import Row, types
from pyspark.sql.functions import SkipRestOfInputTableException
from pyspark.util import PythonEvalType
from udf_harness import (
    RELEASE,
    calls_into_pyspark,
    describe,
    describe_error,
    encode_texts,
    patcher_under_test,
)

LONG = types.LongType()
POINT = types.StructType().add("x", "long").add("on", "date")


class Call:
    """Pickles as a call, as Spark's pickler writes them."""

    def __init__(self, function, *arguments):
        self.reduced = function, arguments

    def __reduce__(self):
        return self.reduced

    def __call__(self):
        raise NotImplementedError("pickle only asks whether it can be called")


def row(schema, *values):
    parsed = Call(types._parse_datatype_json_string, schema.json())
    return Call(Call(types._create_row_inbound_converter, parsed), *values)


def batches_of(rows, size=7):
    pickles = [pickle.dumps(tuple(rows[at : at + size]), 2) for at in range(0, len(rows), size)]
    return io.BytesIO(b"".join(ints(len(each)) + each for each in pickles) + ints(-1))


def ints(*values):
    return struct.pack(f"!{len(values)}i", *values)


def arguments_header(offsets, keywords):
    named = (ints(at) + b"\1" + encode_texts(key) for key, at in keywords.items())
    positional = (ints(at) + b"\0" for at in offsets)
    return ints(len(offsets) + len(keywords)) + b"".join([*positional, *named])


def pickler_of(commands):
    left = iter(commands)
    return mock.Mock(loads=lambda _: next(left), _read_with_length=lambda _: next(left))


def confs():
    return (worker.RunnerConf(), worker.EvalConf()) if RELEASE >= (4, 2) else ()


def udfs_header(*udfs):
    """Each is a chain of pairs of a function and its return type, its offsets and its keywords."""
    if RELEASE >= (4, 3):
        from pyspark.worker_message import UDFInfo

        source = [
            UDFInfo([b""] * len(chain), offsets, keywords, 0) for chain, offsets, keywords in udfs
        ]
    else:
        profiling, result_id = (b"", bytes(8)) if RELEASE == (4, 2) else (b"\0", b"")
        each = (
            arguments_header(at, keys) + ints(len(chain)) + result_id for chain, at, keys in udfs
        )
        source = io.BytesIO(profiling + ints(len(udfs)) + b"".join(each))
    pickler = pickler_of(command for chain, _, _ in udfs for command in chain)
    return pickler, source, PythonEvalType.SQL_BATCHED_UDF, *confs()


def udtf_header(handler, schema):
    if RELEASE >= (4, 3):
        from pyspark.worker_message import UDTFInfo

        source = UDTFInfo([0], {}, [], None, b"", schema.json(), "name")
    else:
        fields = arguments_header([0], {}) + ints(0) + b"\0" + encode_texts(schema.json(), "name")
        source = io.BytesIO(fields)
    return pickler_of([handler]), source, PythonEvalType.SQL_TABLE_UDF, *confs()


def run(read, header, rows):
    """The batches that Spark is sent, and then the error if there is one."""
    output, errors = io.BytesIO(), []
    function, _, reader, writer = read(*header)
    try:
        writer.dump_stream(function(0, reader.load_stream(batches_of(rows))), output)
    except Exception as error:
        errors.append(describe_error(error))
    output.seek(0)
    lengths = iter(lambda: output.read(4), b"")
    return [describe(pickle.loads(output.read(*struct.unpack("!i", n)))) for n in lengths] + errors


def assert_same(stock, new_header, rows):
    expected = run(stock, new_header(), rows)
    with calls_into_pyspark() as calls:
        assert run(patcher_under_test().dispatching(stock), new_header(), rows) == expected
    return expected, calls


def assert_same_udf(function, return_type, rows):
    return assert_same(
        worker.read_udfs, lambda: udfs_header(([(function, return_type)], [0], {})), rows
    )


@pytest.mark.parametrize(
    ("data_type", "value"),
    [
        (types.DateType(), 19_000),
        (types.TimestampType(), -1),
        (types.TimestampNTZType(), 1_710_064_799_999_999),
        (types.DayTimeIntervalType(), 5),
        (types.ArrayType(types.DateType()), [1, None]),
        (types.ArrayType(POINT), [row(POINT, 1, 2), None, row(POINT, None, None)]),
        (types.MapType(types.DateType(), POINT), {3: row(POINT, 1, 2), 2: None}),
        (types.MapType(POINT, LONG), {row(POINT, 1, 2): 1}),
        (types.StructType(), row(types.StructType())),
        (VectorUDT(), row(VectorUDT.sqlType(), 1, None, None, [0.5])),
    ],
    ids=lambda value: value.simpleString() if isinstance(value, types.DataType) else "",
)
def test_arguments_that_are_converted(data_type, value):
    schema = types.StructType().add("_0", data_type)
    rows = [row(schema, value), row(schema, None)] * 110
    results, calls = assert_same_udf(
        lambda seen: repr((seen, describe(seen))), types.StringType(), rows
    )
    assert [len(values) for _, values in results] == [100, 100, 20]
    assert calls["_parse_datatype_json_string"] <= 2 and not calls["_create_row"]


def test_rows_before_one_that_cannot_be_converted_are_answered():
    schema = types.StructType().add("_0", "date")
    results, _ = assert_same_udf(
        str, types.StringType(), [row(schema, 1)] * 150 + [row(schema, 10**7)]
    )
    assert len(results) == 2 and results[1][0] is ValueError


@pytest.mark.parametrize(
    "result",
    [
        None,
        1,
        "a",
        Decimal("0.25"),
        (1, None),
        {"on": datetime.date.min},
        Row(on=None, x=2),
        {}.keys(),
        ...,
    ],
    ids=repr,
)
@pytest.mark.parametrize(
    "return_type", [LONG, types.DateType(), POINT], ids=["long", "date", "struct"]
)
def test_results_of_any_type(result, return_type):
    results, _ = assert_same_udf(lambda _: result, return_type, [(1,), (2,)])
    assert len(results) == 1


@pytest.mark.parametrize("last", [None, Decimal(1), 1.5])
def test_decimals_among_nulls_and_other_values(last):
    texts = ["1.50", "-0", "1E+3", "1e-30", "NaN", "sNaN7", "-Infinity", "9" * 300]
    values = [*map(Decimal, texts), None, last]
    rows = [(at,) for at in range(len(values))]
    ((_, results),), _ = assert_same_udf(values.__getitem__, types.DecimalType(), rows)
    assert len(results) == len(values)


@pytest.mark.parametrize(
    "function",
    [lambda _: next(iter([])), lambda: None, lambda _: (n for n in [1])],
    ids=["stops", "no parameter", "unpicklable"],
)
def test_errors(function):
    ((error, _, _),), _ = assert_same_udf(function, LONG, [(1,)])
    assert issubclass(error, Exception)


def test_functions_are_called_row_by_row_and_share_arguments():
    def header():
        log = []

        def note(values, *more, **named):
            values.append(len(log))
            log.append(None)
            return [values, more, named, log]

        chain = [(len, types.DateType()), (str, types.StringType())]
        return udfs_header(
            ([(note, LONG)], [1, 0], {"it's {a}": 0}),
            ([(note, LONG)], [], {"values": 1}),
            (chain, [1], {}),
            ([(log.__len__, LONG)], [], {}),
        )

    results, calls = assert_same(worker.read_udfs, header, [(n, [n]) for n in range(150)])
    assert len(results) == 2 and calls["wrapper"] == 3


def test_no_arguments_at_all():
    results, _ = assert_same(
        worker.read_udfs, lambda: udfs_header(([(int, LONG)], [], {})), [()] * 3
    )
    assert results == [describe([0, 0, 0])]


@pytest.mark.parametrize("last", [(1, None), (1,), 5, None, {"x": 1}], ids=repr)
def test_table_function(last):
    cleaned = []

    class Function:
        def __init__(self):
            self.seen = []

        def eval(self, point):
            self.seen.append(point.x)
            yield from [(self.seen, point.on)] * (point.x % 3)

        def terminate(self):
            yield last

        def cleanup(self):
            cleaned.append(len(self.seen))

    result = types.StructType().add("seen", types.ArrayType(LONG)).add("on", "date")
    schema = types.StructType().add("_0", POINT)
    rows = [row(schema, row(POINT, n, n)) for n in range(10)]
    results, calls = assert_same(worker.read_udtf, lambda: udtf_header(Function, result), rows)
    assert len(results) == 11 and cleaned == [10, 10]
    assert not calls["_create_row"]


def assert_same_udtf(evaluate, schema, count=3):
    handler = type("Function", (), {"eval": lambda self, value: evaluate(value)})
    rows = [(n,) for n in range(count)]
    return assert_same(worker.read_udtf, lambda: udtf_header(handler, schema), rows)


def pair_with(data_type, nullable=True):
    return types.StructType().add("x", LONG).add("y", data_type, nullable)


@pytest.mark.parametrize(
    "schema",
    [
        pair_with(LONG),
        pair_with(LONG, nullable=False),
        pair_with(types.DateType()),
        pair_with(types.DateType(), nullable=False),
        pair_with(types.TimestampType()),
        pair_with(types.ArrayType(LONG)),
        pair_with(types.ArrayType(LONG, containsNull=False)),
        pair_with(types.MapType(LONG, LONG)),
        pair_with(POINT),
    ],
    ids=lambda schema: schema["y"].simpleString() + "!" * (not schema["y"].nullable),
)
def test_table_results_of_any_shape(schema):
    values = [None, 1, datetime.date.max, datetime.datetime(2020, 1, 2), [None], {None: 1}, len]
    shapes = [tuple, list, iter, lambda pair: Row(y=pair[0], x=pair[1]), lambda pair: pair * 2]
    results = [shape((1, value)) for shape in shapes for value in values]
    for result in [*results, {"y": 1, "x": None}, "ab", None, (1, threading.Lock())]:
        assert_same_udtf(lambda n, result=result: [result] * n, schema)


@pytest.mark.parametrize("returned", [None, 5, (), {(1, 2): 3}, "ab", range(1)], ids=repr)
def test_what_eval_may_return(returned):
    assert_same_udtf(lambda _: returned, pair_with(LONG))


@pytest.mark.parametrize("shape", [tuple, list, lambda pair: Row(*pair)])
def test_ordinary_table_results_skip_pysparks_checks(shape):
    results, calls = assert_same_udtf(
        lambda n: (shape((at, datetime.date.min)) for at in range(n)), pair_with(types.DateType())
    )
    assert len(results) == 3 and not calls["verify_and_convert_result"]


@pytest.mark.parametrize("error", [ValueError, StopIteration, SkipRestOfInputTableException])
def test_table_results_before_an_error_are_sent(error):
    def evaluate(n):
        yield n, n
        if n == 2:
            raise error

    results, _ = assert_same_udtf(evaluate, pair_with(LONG), count=5)
    assert len(results) == 2 + (error is not SkipRestOfInputTableException)


def test_table_results_leave_together_and_no_later_than_from_pyspark():
    def progress(read):
        """The bytes that had left at each call, and the number of writes."""
        sent, left = io.BytesIO(), []

        class Function:
            def eval(self, n):
                left.append(sent.tell())
                yield n, "a" * (n % 300)

        function, _, _, writer = read(*udtf_header(Function, pair_with(types.StringType())))
        with io.BufferedWriter(sent, 65536) as buffered:
            stream = mock.Mock(wraps=buffered)
            writer.dump_stream(function(0, ((n,) for n in range(3000))), stream)
        return left, stream.write.call_count

    stock, _ = progress(worker.read_udtf)
    ours, writes = progress(patcher_under_test().dispatching(worker.read_udtf))
    assert stock[-1] > 0 and writes < 30
    assert all(sent >= sent_by_stock for sent, sent_by_stock in zip(ours, stock))
