"""A partition whose strings would overflow Arrow's 32-bit offsets in one batch."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from deployment_probes import assert_healthy, route_of, source_of
from deployment_queries import passed_through
from pyspark.sql import functions as F
from spark_submit import on_local_cluster

from harness import plugin_off

pytestmark = pytest.mark.slow

ROWS = 2200
LENGTH = 1 << 20


@pytest.fixture(scope="module")
def spark(launch, tmp_path_factory):
    return on_local_cluster(launch, tmp_path_factory.mktemp("home"), {}, megabytes=3072)


def generated(spark):
    return spark.range(0, ROWS, 1, 1).selectExpr(f"repeat(string(id % 2), {LENGTH}) AS text")


@pytest.fixture(scope="module")
def dictionary_file(tmp_path_factory):
    """One row group with two distinct values, so that one source batch decodes past 2 GiB."""
    path = str(tmp_path_factory.mktemp("huge") / "strings.parquet")
    values = [digit * LENGTH for digit in "01"]
    codes = pa.array([row % 2 for row in range(ROWS)], pa.int32())
    table = pa.table({"text": pa.DictionaryArray.from_arrays(codes, values)})
    pq.write_table(table, path, dictionary_pagesize_limit=4 * LENGTH, store_schema=False)
    return path


@pytest.mark.parametrize("source", ["Project", "BowstringDecodeParquet"])
def test_batches_are_cut_as_spark_cuts_them(spark, dictionary_file, source):
    def measure(batches):
        for batch in batches:
            batch.validate()
            yield pa.record_batch({"bytes": [pc.sum(pc.binary_length(batch["text"])).as_py()]})

    strings = generated(spark) if source == "Project" else spark.read.parquet(dictionary_file)
    with plugin_off(spark):
        expected = strings.mapInArrow(measure, "bytes long").collect()
    df = strings.mapInArrow(measure, "bytes long")
    assert df.collect() == expected
    assert sum(row.bytes for row in expected) == ROWS * LENGTH
    assert source_of(df).startswith((source, "WholeStageCodegen"))
    assert_healthy(spark)


def test_the_strings_come_back(spark, dictionary_file):
    df = passed_through(spark.read.parquet(dictionary_file))
    totals = df.agg(F.sum(F.octet_length("text")), F.count_if(F.col("text").endswith("1")))
    assert totals.collect() == [(ROWS * LENGTH, ROWS // 2)]
    assert route_of(totals)
    assert_healthy(spark)


def test_the_strings_pass_a_scalar_udf(spark, dictionary_file):
    strings = spark.read.parquet(dictionary_file)
    df = strings.withColumn("length", F.pandas_udf(lambda texts: texts.str.len(), "int")("text"))
    totals = df.agg(F.sum("length"), F.count_if(F.col("text").endswith("1")))
    assert totals.collect() == [(ROWS * LENGTH, ROWS // 2)]
    assert route_of(totals)
    assert_healthy(spark)
