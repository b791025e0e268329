"""Whatever a function returns, Spark gets the values or the error that PySpark would give it."""

import collections
import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from column_strategies import ALL_TYPES, NUMBERS, examples, schema_of
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies
from pyspark.sql import types
from udf_harness import (
    BY_NAME,
    SAFE,
    Task,
    assert_converted_in_bulk,
    assert_same_as_pyspark,
    group_offsets,
)

from pyspark_bowstring.conversion import repeats

ONE_ROW = pa.record_batch([[1]], ["key"])
SWITCH = st.sampled_from(["true", "false"])
DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u8", "f2", "f4", "f8", ">i4", ">f4"]

NULLS = [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT"), Decimal("NaN")]
ODD_ELEMENTS = [
    *NULLS,
    *(True, 1, 300, 2**70, 1.5, np.int64(2), "text", "\ud800", b"\xff", bytearray(b"b")),
    *(Decimal("1.25"), Decimal("1.255"), Decimal("1E+20"), Decimal("Infinity")),
    *(datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3), pd.Timestamp(0, tz="UTC")),
    *([], [1, None], [np.nan, 1.5], ["a"], (1, 2), {1}, np.array([1.0]), np.array(1.0)),
    *(np.ones((2, 2)), np.ma.array([1.0], mask=[True]), np.array([1, None])),
    *({}, {"n": 1, "other": 2}, {b"n": 1}, {"x": np.nan}, collections.Counter(s=1)),
]


def returning(frame, schema, settings=None):
    offsets = group_offsets([0], [0])
    inputs = [[[ONE_ROW]]]
    return Task(
        "SQL_GROUPED_MAP_PANDAS_UDF", lambda _: frame, schema, offsets, inputs, settings or {}
    )


def returning_column(values, spark_type, settings=None):
    return returning(pd.DataFrame({"c0": values}), schema_of(spark_type), settings)


def objects(elements):
    return pd.Series(np.fromiter(elements, object, len(elements)), dtype=object)


def numpy_arrays(dtype):
    return numpy_strategies.arrays(dtype, st.integers(0, 3))


@pytest.mark.parametrize("spark_type", ALL_TYPES, ids=lambda each: each.simpleString())
def test_each_odd_element(spark_type):
    for element in ODD_ELEMENTS:
        assert_same_as_pyspark(returning_column(objects([element, None]), spark_type))


@pytest.mark.parametrize(
    "inner",
    [
        types.LongType(),
        types.FloatType(),
        types.DoubleType(),
        types.StringType(),
        types.BooleanType(),
        types.BinaryType(),
        types.StructType().add("n", "long"),
    ],
    ids=lambda each: each.simpleString(),
)
def test_each_odd_element_deep_inside(inner):
    spark_type = types.ArrayType(schema_of(types.ArrayType(inner)))
    arrays = [np.array([1, np.nan][: 1 + ("f" in dtype)], dtype) for dtype in DTYPES]
    arrays += [np.empty(0, dtype) for dtype in ("f8", "O", "U1")] + [np.array(["a"])]
    wrapped = [
        wrap([each]) for each in ODD_ELEMENTS for wrap in (list, lambda e: objects(e).values)
    ]
    for element in (*ODD_ELEMENTS, *arrays, *wrapped):
        assert_same_as_pyspark(returning_column(objects([[{"c0": element}, None]]), spark_type))


@examples(200)
@given(st.lists(st.sampled_from(ODD_ELEMENTS), max_size=3), st.sampled_from(ALL_TYPES), SWITCH)
def test_mixed_elements(elements, spark_type, safe):
    assert_same_as_pyspark(returning_column(objects(elements), spark_type, {SAFE: safe}))


def test_equal_objects_of_different_types_are_not_taken_for_repeats():
    elements = objects([Decimal(1), 1, 1.0, True] * repeats.MIN_ROWS)
    outcome = assert_same_as_pyspark(returning_column(elements, types.DecimalType(5, 0)))
    assert issubclass(outcome.result[0], Exception)


@examples(300)
@given(
    st.sampled_from(DTYPES).flatmap(numpy_arrays),
    st.sampled_from([*NUMBERS, types.BooleanType(), types.DecimalType(), types.TimestampType()]),
    SWITCH,
)
def test_numbers_of_another_type(values, spark_type, safe):
    assert_same_as_pyspark(returning_column(values, spark_type, {SAFE: safe}))


@examples(300)
@given(
    st.lists(st.sampled_from(DTYPES), min_size=1, max_size=2).flatmap(
        lambda dtypes: st.lists(st.one_of(st.none(), *map(numpy_arrays, dtypes)), max_size=4)
    ),
    st.sampled_from([*NUMBERS, types.BooleanType()]),
    st.booleans(),
)
def test_numpy_elements(elements, element_type, contains_null):
    spark_type = types.ArrayType(element_type, contains_null)
    assert_same_as_pyspark(returning_column(objects(elements), spark_type))


@pytest.mark.parametrize("element_type", [types.FloatType(), types.DoubleType()], ids=str)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_embeddings_with_nan_are_converted_in_bulk(dtype, element_type):
    matrix = np.array([[0.1, np.nan], [np.inf, np.finfo(dtype).max]], dtype)
    for elements in (list(matrix), list(matrix.T), [None, *matrix], matrix.tolist()):
        assert_converted_in_bulk(returning_column(objects(elements), types.ArrayType(element_type)))


@pytest.mark.parametrize("safe", ["true", "false"])
@pytest.mark.parametrize(
    "values",
    [
        pd.array([1, None, 300], "Int64"),
        pd.array([1.5, None], "Float64"),
        pd.array([True, None], "boolean"),
        pd.array(["a", None], "string[python]"),
        pd.array(["a", None], "string[pyarrow]"),
        pd.array([1, None], "int64[pyarrow]"),
        pd.Categorical(["a", None]),
        pd.arrays.SparseArray([1.0, np.nan]),
        np.array(["2021-11-07T01:30", "NaT"], "M8[s]"),
        np.array(["2021-03-14T02:30"], "M8[us]"),
        np.array([1], "M8[ns]"),
        pd.to_datetime([0, None], utc=True).tz_convert("Asia/Tokyo"),
        np.array([1, "NaT"], "m8[s]"),
        np.arange(6.0)[::-2],
    ],
    ids=lambda values: repr(values.dtype),
)
def test_other_dtypes(values, safe):
    scalars = (each for each in ALL_TYPES if isinstance(each, types.AtomicType))
    for spark_type in scalars:
        assert_same_as_pyspark(returning_column(values, spark_type, {SAFE: safe}))


@examples(300)
@given(
    st.lists(st.sampled_from(["a", "b", "c", 0, 1, 1.5, ("a", "b")]), max_size=3),
    st.lists(st.sampled_from("abc"), max_size=3),
    st.integers(0, 1),
    SWITCH,
    st.booleans(),
)
def test_column_labels(labels, names, rows, by_name, grouped):
    frame = pd.DataFrame(np.arange(rows * len(labels)).reshape(rows, len(labels)), columns=labels)
    schema = types.StructType([types.StructField(name, types.LongType(), False) for name in names])
    task = returning(frame, schema, {BY_NAME: by_name})
    if not grouped:
        task = Task("SQL_MAP_PANDAS_ITER_UDF", lambda _: iter([frame]), schema, [0], [ONE_ROW])
    assert_same_as_pyspark(task)


@pytest.mark.parametrize("result", [None, [1], pd.Series([1]), pd.DataFrame({"c0": [1]})], ids=type)
@pytest.mark.parametrize("return_type", [types.LongType(), schema_of(types.LongType())], ids=str)
def test_results_of_the_wrong_class(result, return_type):
    task = Task("SQL_SCALAR_PANDAS_UDF", lambda _: result, return_type, [0], [ONE_ROW])
    assert_same_as_pyspark(task)


class Doubled(types.UserDefinedType):
    @classmethod
    def sqlType(cls):
        return types.LongType()

    @classmethod
    def module(cls):
        return __name__

    def serialize(self, value):
        return 2 * value


@pytest.mark.parametrize(
    ("element", "spark_type"),
    [
        (1, Doubled()),
        ([1], types.ArrayType(Doubled())),
        ({"c0": 1}, schema_of(Doubled())),
        ({"value": b"", "metadata": b""}, types.VariantType()),
    ],
)
def test_types_that_only_look_plain_in_arrow(element, spark_type):
    assert_same_as_pyspark(returning_column(objects([element]), spark_type))
