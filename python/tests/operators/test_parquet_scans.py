"""The decoder reads what Spark's scan has chosen, and the scan reports what it would have."""

import os

import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from operator_kit import AQE, MAX_ROWS, OFF_HEAP, READER_ROWS, through_arrow
from parquet_kit import DECODE, assert_decoded, assert_left_to_spark, compare, digests, routes_of
from pyspark.sql import functions as F
from pyspark.sql.types import LongType, StringType, StructField, StructType

from harness import assert_same, eventually, metrics_of, nodes_of, plan_of, plugin_off

COLUMNS = [
    "id",
    "int(id / 1000) part",
    "if(id % 11 = 3, null, repeat(string(id), int(id % 5))) text",
    "if(id % 7 = 0, null, sequence(0, id % 4)) list",
    "if(id % 5 = 0, null, struct(id % 3 a, array(struct(id x, string(id) y)) b)) nested",
]


@pytest.fixture(scope="module")
def folder(shared_session, tmp_path_factory):
    """3,000 rows in three partitions, each a file of several row groups of many pages."""
    path = str(tmp_path_factory.mktemp("scans") / "t")
    writer = shared_session.range(3000, numPartitions=1).selectExpr(*COLUMNS).write
    options = {
        "parquet.block.size": 10_000,
        "parquet.page.size": 200,
        "parquet.page.size.row.check.min": 5,
    }
    writer.options(**options).partitionBy("part").parquet(path)
    return path


@pytest.fixture(scope="module")
def table(shared_session, folder):
    return shared_session.read.parquet(folder)


def scanned(df):
    """The rows that the scan reports, and the records and bytes of its tasks."""
    context = df.sparkSession.sparkContext
    group = os.urandom(8).hex()
    context.setLocalProperty("spark.jobGroup.id", group)
    try:
        df.collect()
    finally:
        context.setLocalProperty("spark.jobGroup.id", None)
    context._jsc.sc().listenerBus().waitUntilEmpty()
    (job,) = context.statusTracker().getJobIdsForGroup(group)
    (stage,) = context.statusTracker().getJobInfo(job).stageIds
    data = context._jsc.sc().statusStore().lastStageAttempt(stage)
    return metrics_of(df, "Scan")["numOutputRows"], data.inputRecords(), data.inputBytes()


def test_skips_what_spark_skips(spark, table):
    spark.conf.set(READER_ROWS, 30)

    def query():
        return digests(table.where("part < 2 and (id between 420 and 650 or id = 1777)"))

    assert sum(row.rows for row in assert_decoded(spark, query)) == 232
    with plugin_off(spark):
        expected = scanned(query())
    assert scanned(query()) == expected
    assert 232 < expected[0] < 400


def test_splits_with_metadata_columns_off_the_heap(spark, table):
    spark.conf.set("spark.sql.files.maxPartitionBytes", 12_000)
    spark.conf.set(OFF_HEAP, "true")
    columns = ["*", "_metadata.file_name", "_metadata.file_block_start"]
    rows, df = compare(spark, lambda: digests(table.select(*columns)))
    assert sum(row.rows for row in rows) == 3000
    decoded, left = routes_of(df)
    assert decoded > 3 and left == 0


def test_row_indexes_are_sparks(spark, table):
    some = table.where("id > 2500").select("id", "_metadata.row_index")
    assert assert_left_to_spark(spark, lambda: digests(some))


def test_pruned_fields(spark, table):
    assert_decoded(spark, lambda: digests(table.select("nested.b.y", "part")))


@pytest.mark.parametrize("off_heap", ["false", "true"])
def test_missing_columns_defaults_and_another_case(spark, folder, off_heap):
    spark.conf.set(OFF_HEAP, off_heap)
    spark.conf.set(READER_ROWS, 300)
    schema = StructType.fromDDL(
        "absent string, ID long, lists array<struct<a: int>>, NESTED struct<A: long>, part int"
    )
    schema.add("filled", "string", metadata={"EXISTS_DEFAULT": "'x'", "CURRENT_DEFAULT": "'x'"})
    table = spark.read.schema(schema).parquet(folder)
    rows = assert_decoded(spark, lambda: through_arrow(table))
    assert {(row.absent, row.lists, row.filled) for row in rows} == {(None, None, "x")}
    assert sorted(row.ID for row in rows) == list(range(3000))


def test_field_ids(spark, tmp_path):
    spark.conf.set("spark.sql.parquet.fieldId.read.enabled", "true")
    stored = [
        pa.field("a", pa.int64(), metadata={"PARQUET:field_id": "1"}),
        pa.field("b", pa.string(), metadata={"PARQUET:field_id": "2"}),
    ]
    pq.write_table(pa.table([[7], ["x"]], schema=pa.schema(stored)), tmp_path / "t.parquet")
    wanted = [("x", StringType(), 2), ("a", LongType(), 3), ("y", LongType(), 1)]
    schema = StructType([StructField(n, t, True, {"parquet.field.id": i}) for n, t, i in wanted])
    table = spark.read.schema(schema).parquet(str(tmp_path))
    assert assert_decoded(spark, lambda: through_arrow(table)) == [("x", None, 7)]


def sizes_seen(df):
    @F.pandas_udf("long")
    def size(ids):
        return pd.Series(len(ids), ids.index)

    return df.withColumn("size", size("id"))


def test_scans_too_wide_for_sparks_batches(spark, tmp_path):
    spark.conf.set(READER_ROWS, 16)
    spark.conf.set(MAX_ROWS, 25)
    columns = {"id": range(60), **{f"c{i}": range(i, i + 60) for i in range(110)}}
    (tmp_path / "part=1").mkdir()
    pq.write_table(pa.table(columns), tmp_path / "part=1" / "t.parquet")
    table = spark.read.parquet(str(tmp_path)).select("*", "_metadata.file_name")
    assert_decoded(spark, lambda: digests(table))
    assert_decoded(spark, lambda: sizes_seen(table))


@pytest.mark.parametrize(("reader_rows", "max_rows"), [(7, 100), (300, 64)])
def test_columns_outlive_the_batch_beside_a_scalar_udf(spark, table, reader_rows, max_rows):
    spark.conf.set(READER_ROWS, reader_rows)
    spark.conf.set(MAX_ROWS, max_rows)
    assert len(assert_decoded(spark, lambda: sizes_seen(table))) == 3000


def test_columns_outlive_the_batch_in_groups(spark, table):
    spark.conf.set(READER_ROWS, 7)
    grouped = table.groupBy("part")
    rows = assert_decoded(spark, lambda: grouped.applyInArrow(lambda t: t, table.schema), False)
    assert len(rows) == 3000


def test_a_limit_closes_the_file(spark, table, folder):
    spark.conf.set(READER_ROWS, 4)
    spark.conf.set(MAX_ROWS, 4)

    def first_batch(batches):
        yield next(batches)

    assert len(assert_decoded(spark, lambda: through_arrow(table, first_batch).limit(3))) == 3
    jvm = psutil.Process(spark._jvm.ProcessHandle.current().pid())
    assert eventually(lambda: not [f for f in jvm.open_files() if f.path.startswith(folder)], 5)


@pytest.mark.parametrize("adaptive", ["true", "false"])
def test_dynamic_partition_pruning(spark, table, adaptive):
    spark.conf.set(AQE, adaptive)

    def query():
        wanted = spark.range(3).selectExpr("int(id) part", "id * 2 tag").where("tag = 2")
        return digests(table.join(F.broadcast(wanted), "part"))

    _, df = compare(spark, query)
    assert "dynamicpruning" in plan_of(df)
    assert routes_of(df) == (1, 0)


def test_buckets_need_no_shuffle(spark):
    source = spark.range(200, numPartitions=2).selectExpr("id % 9 k", "id")
    source.write.bucketBy(3, "k").saveAsTable("decoded_buckets")
    try:
        grouped = spark.table("decoded_buckets").groupBy("k")
        _, df = compare(spark, lambda: grouped.applyInArrow(lambda t: t, source.schema), False)
    finally:
        spark.sql("DROP TABLE decoded_buckets")
    assert "Exchange" not in plan_of(df)
    assert routes_of(df) == (6, 0)


def test_a_stream_of_files(spark, table, folder):
    stream = through_arrow(spark.readStream.schema(table.schema).parquet(folder))
    writer = stream.writeStream.format("memory").queryName("decoded_stream")
    query = writer.trigger(availableNow=True).start()
    query.awaitTermination()
    assert sorted(spark.table("decoded_stream").collect()) == sorted(table.collect())
    spark.catalog.dropTempView("decoded_stream")
    assert sum(progress.numInputRows for progress in query.recentProgress) == 3000

    class LastBatch:
        _jdf = property(lambda self: self)
        queryExecution = query._jsq.streamingQuery().lastExecution

    assert routes_of(LastBatch()) == (3, 0)


def test_one_setting_turns_it_off(spark, table):
    spark.conf.set("spark.bowstring.parquetDecoder.enabled", "false")
    assert_same(spark, lambda: digests(table))
    df = digests(table)
    df.collect()
    assert not nodes_of(df, DECODE)
