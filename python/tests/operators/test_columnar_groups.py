"""Groups that are shuffled as column chunks and made by hashing are those of Spark's sort."""

import io
from contextlib import redirect_stdout

import pandas as pd
import pyarrow as pa
import pytest
from operator_kit import AQE, FLAT, MAX_BYTES, MAX_ROWS, NESTED, describe, tricky_keys
from pyspark.ml.functions import array_to_vector
from pyspark.sql import Window
from pyspark.sql import functions as F

import bowstring
from harness import (
    SPARK_MINOR,
    assert_same,
    metrics_of,
    nodes_of,
    plan_of,
    plugin_off,
    shuffle_status,
    since,
)

EXCHANGE, HASHED = "BowstringExchange", "BowstringHashGroups"
SETTING = "spark.bowstring.columnarGroups."
PARTITIONS = "spark.sql.shuffle.partitions"


@pytest.fixture
def chunked(spark):
    spark.conf.set(SETTING + "minChunkRows", 2)
    spark.conf.set(SETTING + "maxTaskBytesAsRows", 0)


def seen(df, *keys):
    def report(key, table):
        sizes = list(map(len, table.to_batches()))
        return pa.table({"seen": [f"{key} {sizes} {describe(table)}"]})

    return df.groupBy(*keys).applyInArrow(report, "seen string")


def listing(values: pd.Series) -> str:
    return str(values.tolist())


def listed(*arguments):
    return F.pandas_udf(listing, "string")(*arguments)


def assert_same_in_chunks(spark, query, **options):
    """Returns the frame that ran with the plugin on."""
    frames = []
    assert_same(spark, lambda: frames.append(query()) or frames[-1], HASHED, **options)
    assert metrics_of(frames[-1], EXCHANGE)["chunksWritten"] > 0
    return frames[-1]


def explained(df):
    with redirect_stdout(io.StringIO()) as printed:
        bowstring.explain(df)
    return printed.getvalue()


def exchange_metrics(df):
    return metrics_of(df, EXCHANGE if EXCHANGE in plan_of(df) else "Exchange")


@pytest.mark.oldest
@pytest.mark.smoke
@pytest.mark.parametrize("adaptive", ["true", "false"])
@pytest.mark.parametrize("form", ["true", "id + 1 > 0"], ids=["columns", "rows"])
def test_every_type_in_chunks(spark, chunked, every_type, form, adaptive):
    spark.conf.set(AQE, adaptive)
    if SPARK_MINOR >= (4, 1):
        # It would put an expression above the scan.
        spark.conf.set("spark.sql.variant.pushVariantIntoScan", "false")
    df = assert_same_in_chunks(spark, lambda: seen(every_type().where(form), "boolean"))
    assert ("ColumnarToRow" in plan_of(df).partition(EXCHANGE)[2]) == (form != "true")


@pytest.mark.parametrize(
    "key", [*sorted(FLAT.keys() - {"float", "double"}), "longs", "strings", "point"]
)
def test_every_type_of_key(spark, chunked, every_type, key):
    def query():
        return seen(every_type().selectExpr(key, "explode(array(id, -id))"), key)

    assert_same_in_chunks(spark, query)


@pytest.mark.parametrize("radix", ["true", "false"])
@pytest.mark.parametrize("keys", [["k"], ["s"], ["k", "s"]])
def test_null_keys_move_rows_as_in_sparks_sort(spark, chunked, numbers, keys, radix):
    spark.conf.set("spark.sql.sort.enableRadixSort", radix)
    assert_same_in_chunks(spark, lambda: seen(numbers(), *keys))


@pytest.mark.parametrize(("limit", "value"), [(MAX_ROWS, 7), (MAX_BYTES, 300)])
def test_spilled_groups_keep_their_order_and_batches(spark, chunked, numbers, limit, value):
    spark.conf.set(SETTING + "maxRowsInMemory", 90)
    spark.conf.set(limit, value)
    df = assert_same_in_chunks(spark, lambda: seen(numbers(), "s"))
    assert metrics_of(df, HASHED)["spillSize"] > 0


@pytest.mark.smoke
@pytest.mark.parametrize("in_memory", [50, 10_000])
def test_cogroups_aggregates_and_windows(spark, chunked, numbers, in_memory):
    spark.conf.set(SETTING + "maxRowsInMemory", in_memory)

    def cogroups():
        left, right = numbers().where("id % 13 < 9"), numbers().where("id % 13 > 4")
        pairs = left.groupBy("s").cogroup(right.groupBy("s"))
        return pairs.applyInArrow(
            lambda one, other: pa.table({"seen": [describe(one) + describe(other)]}), "seen string"
        )

    whole = Window.partitionBy("s")
    by_range = whole.rangeBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    for query in (
        cogroups,
        lambda: numbers().groupBy(F.length("s")).agg(listed("id"), listed(F.col("v") * 2)),
        lambda: numbers().select(
            "*", listed("id").over(whole), listed("k").over(by_range), listed("v").over(whole)
        ),
        lambda: numbers().select("id", listed("v").over(whole.rowsBetween(-1, 1))),
    ):
        assert_same_in_chunks(spark, query)


def test_a_window_joins_its_results_as_columns(spark, chunked, every_type):
    def query():
        table = every_type().select("id", *FLAT, *NESTED)
        return table.withColumn("all", listed("id").over(Window.partitionBy("boolean")))

    (window,) = nodes_of(assert_same_in_chunks(spark, query), "Bowstring")[:1]
    assert window.supportsColumnar()


def test_user_defined_and_null_columns(spark, chunked, numbers):
    def query():
        vector = array_to_vector(F.array("v", "v"))
        table = numbers().select("k", vector.alias("vector"), F.lit(None).alias("nothing"), "id")
        return table.repartition("k").withColumn("all", listed("id").over(Window.partitionBy("k")))

    assert_same(spark, query, HASHED)


@pytest.mark.parametrize("key", ["real", "collated", "reals"])
def test_keys_that_only_a_sort_can_compare_are_left_to_it(spark, key):
    assert_same(spark, lambda: seen(tricky_keys(spark), key))
    df = seen(tricky_keys(spark), key)
    before = explained(df)
    df.collect()
    assert EXCHANGE not in plan_of(df)
    assert HASHED not in plan_of(df)
    for verdicts in (before, explained(df)):
        assert "Spark's exchange and sort stay. Keys of type" in verdicts


def test_an_ordered_window_and_the_setting_keep_the_sort(spark, numbers):
    ordered = numbers().select(listed("v").over(Window.partitionBy("k").orderBy("id")))
    assert "stay. The window orders" in explained(ordered)
    spark.conf.set(SETTING + "enabled", "false")
    grouped = seen(numbers(), "k")
    grouped.collect()
    assert "Bowstring" not in plan_of(grouped).partition("+- Sort")[2]
    assert f"stay. Set {SETTING}enabled" in explained(grouped)


def test_a_bucketed_table_is_only_grouped(spark, numbers):
    numbers().write.mode("overwrite").bucketBy(3, "k").saveAsTable("bucketed_numbers")
    assert_same(spark, lambda: seen(spark.table("bucketed_numbers"), "k"), HASHED)
    df = seen(spark.table("bucketed_numbers"), "k")
    df.collect()
    assert "Exchange" not in plan_of(df)
    assert "ColumnarToRow" not in plan_of(df).partition(HASHED)[2]


@pytest.mark.parametrize("adaptive", ["true", "false"])
def test_an_exchange_is_reused_by_an_operator_of_sparks(spark, chunked, every_type, adaptive):
    spark.conf.set(AQE, adaptive)

    def query():
        table = every_type().drop("variant", "rare", "lookup", "deep").repartition("boolean")
        rows = table.select(F.to_json(F.struct("*")).alias("seen"))
        return seen(table, "boolean").union(rows)

    assert "ReusedExchange" in plan_of(assert_same_in_chunks(spark, query))


def test_adaptive_execution_is_told_of_rows(spark, chunked, every_type):
    with plugin_off(spark):
        stock = seen(every_type(), "boolean")
        stock.collect()
    expected = exchange_metrics(stock)
    actual = exchange_metrics(assert_same_in_chunks(spark, lambda: seen(every_type(), "boolean")))
    for name in ("dataSize", "shuffleRecordsWritten", "recordsRead"):
        assert actual[name] == expected[name], name


def test_a_small_task_writes_what_sparks_would(spark, every_type):
    with plugin_off(spark):
        stock = seen(every_type(), "int")
        stock.collect()
    ours = seen(every_type(), "int")
    ours.collect()
    assert exchange_metrics(ours)["chunksWritten"] == 0
    written = "shuffleBytesWritten"
    assert exchange_metrics(ours)[written] == exchange_metrics(stock)[written]


@pytest.mark.parametrize("partitions", [200, 2000])
def test_fewer_bytes_are_shared_among_as_many_tasks(spark, partitions):
    spark.conf.set(PARTITIONS, partitions)
    spark.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "1m")

    def run():
        table = spark.range(800_000, numPartitions=2).selectExpr("id % 3001 k", "id", "id * 3 n")
        sizes = table.groupBy("k").applyInArrow(lambda rows: pa.table({"n": [len(rows)]}), "n long")
        df = sizes.select("n", F.spark_partition_id().alias("task"))
        rows = df.collect()
        assert sum(row.n for row in rows) == 800_000
        return len({row.task for row in rows}), exchange_metrics(df)["shuffleBytesWritten"]

    with plugin_off(spark):
        stock_tasks, stock_bytes = run()
    tasks, written = run()
    assert written < stock_bytes * 0.7
    assert stock_tasks * 0.7 <= tasks <= stock_tasks * 1.5


@since(4, 1)
def test_the_checksum_follows_the_rows_and_not_their_order(spark, every_type):
    spark.conf.set("spark.sql.shuffle.orderIndependentChecksum.enabled", "true")

    def checksum(table, min_chunk_rows):
        spark.conf.set(SETTING + "minChunkRows", min_chunk_rows)
        spark.conf.set(SETTING + "maxTaskBytesAsRows", 0)
        df = seen(table, "boolean")
        df.collect()
        return shuffle_status(nodes_of(df, EXCHANGE)[0]).mapStatuses()[0].checksumValue()

    spark.conf.set("spark.sql.classic.shuffleDependency.fileCleanup.enabled", "false")
    in_chunks = checksum(every_type(), 1)
    assert (
        checksum(every_type().sortWithinPartitions(F.desc("id")).where("rand() >= 0"), 100)
        == in_chunks
    )
    changed = every_type().withColumn("longs", F.reverse("longs"))
    assert checksum(changed, 1) != in_chunks
