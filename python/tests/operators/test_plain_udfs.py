"""Plain, pickled functions get stock Spark's objects, in its order, and give its results."""

import datetime
import re
import time
from decimal import Decimal

import numpy as np
import pytest
from operator_kit import FLAT, NESTED, collect_by, sample, through_arrow
from pyspark.ml.functions import array_to_vector
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import Row
from pyspark.sql import functions as F

from harness import assert_same, assert_same_error, metrics_of, plan_of

NODE = "BowstringBatchEvalPython"
BATCH_ROWS = "spark.sql.execution.python.udf.maxRecordsPerBatch"


def udf(function, return_type="string"):
    return F.udf(function, return_type, useArrow=False)


def describe(*values, **named):
    return repr((values, named))


@pytest.fixture(params=["columns", "rows"])
def as_form(request):
    return lambda df: df if request.param == "columns" else df.where("id + 1 > 0")


@pytest.mark.oldest
@pytest.mark.smoke
def test_every_type_there_and_back(spark, every_type, as_form):
    def query():
        table = as_form(every_type()).drop("collated")
        echoes = [udf(lambda value: value, field.dataType)(field.name) for field in table.schema]
        return table.select("*", udf(describe)(*table.columns), *echoes)

    spark.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
    assert_same(spark, query, NODE)


@pytest.mark.parametrize("as_bytes", ["true", "false"])
def test_arguments_that_need_no_conversion(spark, every_type, as_form, as_bytes):
    spark.conf.set("spark.sql.execution.pyspark.binaryAsBytes", as_bytes)
    names = [
        name for name in FLAT if name not in ("date", "timestamp", "timestamp_ntz", "day_time")
    ]
    names += ["longs", "strings", "lookup", "collated"]
    assert_same(spark, lambda: as_form(every_type()).select(udf(describe)(*names)), NODE)


@pytest.mark.parametrize(
    "value",
    [
        "cast(unhex(elt(int(id % 5) + 1, 'ff', 'c3', 'eda080', 'f09f9880', 'e282')) as string)",
        "cast(id / 1e10 as decimal(20, 10)) * cast(0.01 as decimal(2, 2))",
        "map_from_arrays(transform(sequence(0, id), n -> concat('k', n * 37)), sequence(0, id))",
        "map_from_arrays(transform(sequence(0, id), n -> n * 1.5e3), sequence(0, id))",
        "map(date_from_unix_date(int(id * 64)), 1, date'2000-01-01', 2)",
        "map(named_struct('a', id), 1, named_struct('a', 99L), 2)",
        "make_ym_interval(int(id), 1)",
        "null",
        "struct()",
    ],
)
def test_awkward_arguments(spark, value):
    assert_same(spark, lambda: sample(spark, {"value": value}).select(udf(describe)("value")), NODE)


@pytest.mark.smoke
def test_results_of_the_wrong_type_are_coerced_as_by_spark(spark, numbers, as_form):
    values = [
        None,
        True,
        3,
        2**32 + 5,
        2**70,
        2.7,
        1e10,
        "12",
        b"b",
        Decimal("0.25"),
        [1],
        (1,),
        {"a": 1},
    ]
    declared = [
        "boolean",
        "byte",
        "int",
        "long",
        "float",
        "double",
        "string",
        "decimal(9, 1)",
        "array<int>",
        "map<string, int>",
    ]

    def pick(id):
        value = values[id % len(values)]
        # As a string, a Java array shows its address.
        return None if isinstance(value, (bytes, tuple)) and id % 2 else value

    def query():
        table = as_form(numbers())
        return table.select(
            [
                udf(pick, name)(F.col("id") if name != "string" else F.col("id") % 8)
                for name in declared
            ]
        )

    assert_same(spark, query, NODE)


@pytest.mark.parametrize(
    ("return_type", "values"),
    [
        ("byte", [127, 128, -129, 2**40 + 1, True, 1.0]),
        ("short", [255, 256, 65_535, 65_536, -(2**63)]),
        ("int", [2**31 - 1, 2**31, -(2**31), -(2**31) - 1]),
        ("long", [2**31, -(2**39), 2**63 - 1, -(2**63), 2**63, 0.0, False]),
        ("float", [1e300, -0.0, float("nan"), 0.1, 1]),
        ("string", ["", "é" * 200, "\ud800", "a\udfffb", "😀", 1, True]),
        ("binary", [b"", b"\xff" * 300, bytearray(b"a"), "é"]),
        ("decimal(4, 2)", [*map(Decimal, ["-0", "0.00", "-99.99", "1E+1", "1.005", "1E-9"]), 1]),
        ("decimal(18, 18)", [Decimal("0." + "9" * 18), Decimal("-0.000001"), Decimal(0)]),
        ("array<array<string>>", [[], (), [["a"] * 1500] * 2, [["a"]] * 1500, [[None], "a"], "a"]),
        ("struct<a: struct<b: int>, c: array<int>>", [((1,), [2]), (None, None), ((None,), ())]),
        ("struct<a: int, b: int, c: int, d: boolean>", [(1, 2, 3, True), [1, 2, 3, 4], {"a": 1}]),
    ],
)
def test_each_result_in_a_batch_of_its_own(spark, as_form, return_type, values):
    """One value that needs coercion would send the whole batch through Spark's conversion."""
    spark.conf.set(BATCH_ROWS, "1")
    pick = udf(lambda id: [None, *values][id % (len(values) + 1)], return_type)
    assert_same(spark, lambda: as_form(sample(spark, {})).select(pick("id")), NODE)


@pytest.mark.parametrize(
    ("result", "return_type"),
    [
        (np.float64(1), "double"),
        (Decimal(100), "decimal(2, 0)"),
        ((1, 2), "a int"),
        ("x", "date"),
        (datetime.date.min, "timestamp"),
    ],
    ids=repr,
)
def test_results_that_spark_refuses(spark, numbers, as_form, result, return_type):
    function = udf(lambda id: result if id == 150 else None, return_type)
    assert_same_error(spark, lambda: as_form(numbers()).select(function("id")))


def test_a_bad_result_beyond_a_limit_does_no_harm(spark, numbers, as_form):
    function = udf(lambda id: Decimal(id), "decimal(1, 0)")
    assert_same(spark, lambda: as_form(numbers()).select(function("id")).limit(5), NODE)


@pytest.mark.smoke
def test_error_shows_the_same_traceback(spark, numbers):
    def fail(id):
        return 1 // (id - 500)

    def traceback():
        with pytest.raises(Exception) as raised:
            numbers().select(udf(fail, "long")("id")).collect()
        return str(raised.value).partition("ZeroDivisionError")[0]

    ours = traceback()
    spark.conf.set("spark.bowstring.enabled", "false")
    assert ours == traceback() and "in fail" in ours


def test_chains_keywords_and_no_arguments(spark, numbers, as_form, route):
    double = udf(lambda value: value * 2, "long")

    def query():
        return as_form(numbers()).select(
            "s",
            double(double("id")),
            udf(describe)("k", text=F.upper("s"), again="k"),
            udf(describe)(),
            double(double("id") + 1),
        )

    assert_same(spark, query, NODE)
    assert len(collect_by(route, as_form(numbers()).select(udf(describe)()))) == 1000


def test_in_filters_joins_and_sql(spark, numbers):
    spark.udf.register("is_even", udf(lambda value: value % 2 == 0, "boolean"))
    numbers().createOrReplaceTempView("plain_numbers")
    query = """SELECT a.id, b.s FROM plain_numbers a JOIN plain_numbers b
        ON a.id = b.k AND is_even(a.id + b.id) WHERE is_even(a.id)"""
    assert_same(spark, lambda: spark.sql(query), NODE, ordered=False)


def test_user_defined_types(spark, numbers):
    def query():
        vectors = numbers().select(array_to_vector(F.array("v", "v")).alias("vector"))
        return vectors.select(
            "vector",
            udf(lambda vector: vector * 2, VectorUDT())("vector"),
            F.udf(len, "int")("vector"),
        )

    assert_same(spark, query, NODE)


@pytest.mark.parametrize("rows", [1, 7, 100])
def test_a_result_that_changes_later_is_taken_when_spark_takes_it(spark, numbers, rows):
    def count(id, calls=[0]):  # noqa: B006
        calls[0] += 1
        return calls

    spark.conf.set(BATCH_ROWS, rows)
    assert_same(spark, lambda: numbers().select(udf(count, "array<int>")("id")), NODE)


def test_columns_pass_it_on_their_way_to_another_function(spark, every_type):
    def query():
        table = every_type().select("id", *NESTED, "collated", "rare")
        return through_arrow(table.withColumn("row", udf(lambda id: Row(id=id), "id long")("id")))

    assert_same(spark, query, NODE)
    assert "ColumnarToRow" not in plan_of(query()).partition("Bowstring")[2]


@pytest.mark.smoke
def test_the_workers_loop_is_ours_unless_patches_are_off(spark, numbers):
    def depth(_):
        import inspect

        return sum(frame.function == "<lambda>" for frame in inspect.stack(0))

    def wrappers():
        df = numbers().limit(1).select(udf(depth, "int")("id"))
        return df.collect()[0][0], metrics_of(df)["batchesSent"]

    assert wrappers() == (0, 1)
    spark.conf.set("spark.bowstring.workerPatches.enabled", "false")
    assert wrappers() == (1, 1)


def test_a_slow_function_stops_at_a_limit(spark, numbers):
    def slow(id):
        time.sleep(120 * (id >= 10))
        return id

    spark.conf.set(BATCH_ROWS, 2)
    spark.conf.set("spark.sql.execution.python.udf.buffer.size", 4)
    assert_same(spark, lambda: numbers().select(udf(slow, "long")("id")).offset(1).limit(3), NODE)


class Repeat:
    def eval(self, value, times=2):
        yield from [(describe(value),), None, {"seen": "dict"}][:times]

    def terminate(self):
        yield ("end",)


@pytest.mark.oldest
@pytest.mark.smoke
def test_table_function(spark, every_type):
    repeat = F.udtf(Repeat, returnType="seen string", useArrow=False)
    times = F.col("id").outer() % 4
    assert_same(spark, lambda: repeat(F.lit(1)), f"{NODE}UDTF")
    assert_same(
        spark,
        lambda: every_type().lateralJoin(repeat(F.col("deep").outer(), times=times)),
        f"{NODE}UDTF",
    )
    assert_same(
        spark,
        lambda: repeat(every_type().asTable().partitionBy("boolean").orderBy("id")),
        f"{NODE}UDTF",
    )


def test_a_slow_table_function_stops_at_a_limit(spark):
    class Slow:
        def eval(self, id):
            time.sleep(120 * (id >= 3500))
            yield ("a" * 100,)

    slow = F.udtf(Slow, returnType="text string", useArrow=False)

    def query():
        joined = spark.range(0, 10_000, 1, 1).lateralJoin(slow(F.col("id").outer()))
        return joined.offset(1).limit(3000)

    start = time.monotonic()
    assert_same(spark, query, f"{NODE}UDTF")
    assert time.monotonic() - start < 100


@pytest.mark.parametrize("result", [lambda id: (1 // (id - 500),), lambda id: (1,) * (id + 1)])
def test_a_table_function_shows_the_same_traceback(spark, numbers, result):
    class Failing:
        def eval(self, id):
            yield result(id)

    def traceback():
        failing = F.udtf(Failing, returnType="value long", useArrow=False)
        with pytest.raises(Exception) as raised:
            numbers().lateralJoin(failing(F.col("id").outer())).collect()
        return re.findall(r"line \d+, in (mapper|eval\w*|verify\w+|<lambda>)", str(raised.value))

    ours = traceback()
    spark.conf.set("spark.bowstring.enabled", "false")
    assert ours == traceback() and ours
