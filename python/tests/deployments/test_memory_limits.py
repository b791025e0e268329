"""Partitions that are far larger than the memory that the executor may use."""

import time
from collections.abc import Iterator
from contextlib import closing

import pandas as pd
import pytest
from deployment_probes import assert_healthy, route_of, source_of
from pyspark.sql import functions as F
from spark_submit import on_local_cluster

pytestmark = pytest.mark.slow

WORD = "plain-text"
ROWS_PER_GIB = 1 << 20


@pytest.fixture
def encrypted():
    return False


@pytest.fixture
def spark(launch, tmp_path, encrypted):
    settings = {
        "spark.executor.extraJavaOptions": "-XX:MaxDirectMemorySize=256m",
        "spark.io.encryption.enabled": encrypted,
        "spark.sql.files.minPartitionNum": 1,
        "spark.local.dir": tmp_path / "local",
    }
    with closing(on_local_cluster(launch, tmp_path, settings, megabytes=768)) as driver:
        yield driver


def wide_rows(spark, form, rows, folder):
    """One partition, with 1 KiB beside each id."""
    texts = [f"concat(id % 10, rpad('{side}', 511, '{WORD}')) AS {side}" for side in "ab"]
    spark.range(0, rows, 1, 1).selectExpr("id", *texts).write.parquet(str(folder / "wide"))
    table = spark.read.parquet(str(folder / "wide"))
    assert table.rdd.getNumPartitions() == 1
    return table if form == "columns" else table.where("id + 1 > 0")


def assert_successors(df, form, rows):
    digit = F.col("id") % 10
    intact = [F.col(side) == F.concat(digit, F.rpad(F.lit(side), 511, WORD)) for side in "ab"]
    totals = df.agg(F.count_if((F.col("next") == F.col("id") + 1) & intact[0] & intact[1]))
    assert totals.collect() == [(rows,)]
    assert (source_of(totals) == "BowstringDecodeParquet") == (form == "columns")
    assert route_of(totals) == "shared memory"


@pytest.mark.parametrize("form", ["columns", "rows"])
def test_wide_columns_pass_a_slow_udf(spark, tmp_path, form):
    @F.pandas_udf("long")
    def slow_successor(ids):
        time.sleep(0.02)
        return ids + 1

    rows = 2 * ROWS_PER_GIB
    df = wide_rows(spark, form, rows, tmp_path).withColumn("next", slow_successor("id"))
    assert_successors(df, form, rows)
    assert_healthy(spark)


@pytest.mark.parametrize(
    ("form", "encrypted"), [("columns", False), ("columns", True), ("rows", False), ("rows", True)]
)
def test_columns_spill_while_a_udf_reads_everything(spark, tmp_path, form, encrypted):
    def spill_files():
        patterns = ("temp_local_*", "buffer*")
        return [file for pattern in patterns for file in (tmp_path / "local").rglob(pattern)]

    @F.pandas_udf("long")
    def successors(ids: Iterator[pd.Series]) -> Iterator[pd.Series]:
        everything = list(ids)
        with max(spill_files(), key=lambda file: file.stat().st_size).open("rb") as spilled:
            (tmp_path / "sample").write_bytes(spilled.read(1 << 20))
        return (batch + 1 for batch in everything)

    df = wide_rows(spark, form, ROWS_PER_GIB, tmp_path).withColumn("next", successors("id"))
    assert_successors(df, form, ROWS_PER_GIB)
    assert (WORD.encode() in (tmp_path / "sample").read_bytes()) != encrypted
    assert not spill_files()
    assert_healthy(spark)


def test_a_map_function_may_keep_its_whole_input(spark, tmp_path):
    source = wide_rows(spark, "columns", ROWS_PER_GIB // 2, tmp_path)
    df = source.mapInArrow(lambda batches: iter(list(batches)), source.schema)
    assert_successors(df.withColumn("next", F.col("id") + 1), "columns", ROWS_PER_GIB // 2)
    assert_healthy(spark)
