"""Files of four writers decode to what Spark's reader gives."""

import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from operator_kit import FLAT, MAX_ROWS, NESTED, READER_ROWS, SPECIAL, sample
from parquet_files import (
    SPARK_READS_SPLIT_STREAMS,
    WRITERS,
    random_table,
)
from parquet_kit import DECODE, assert_decoded, assert_left_to_spark, digests, outcome_of

from harness import assert_same_outcome, plugin_off, settings

# Most pages fail this, so that each column starts and stops within its own.
SOME_PAGES = "id between 31 and 44 or id = 129 or id between 170 and 260 or id = 299"
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))]


def write_with_each(writer, table, folder):
    for index, write in enumerate(WRITERS[writer].values()):
        write(table, str(folder / f"{index}.parquet"))
    return len(WRITERS[writer])


def assert_whole_and_filtered(spark, table, rows):
    assert sum(row.rows for row in assert_decoded(spark, lambda: digests(table))) == rows
    assert assert_decoded(spark, lambda: digests(table.where(SOME_PAGES)))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "writer", [pytest.param("pyarrow", marks=pytest.mark.smoke), "polars", "duckdb"]
)
def test_other_writers(spark, tmp_path, writer, seed):
    spark.conf.set(READER_ROWS, [37, 1, 4096, 8, 64, 129][seed])
    spark.conf.set(MAX_ROWS, 100)
    files = write_with_each(writer, random_table(seed, nested=12 if seed else 3), tmp_path)
    assert_whole_and_filtered(spark, spark.read.parquet(str(tmp_path)), 300 * files)


@pytest.mark.parametrize("seed", SEEDS)
def test_sparks_writer(spark, tmp_path, seed):
    spark.conf.set(READER_ROWS, [50, 4096, 1, 8, 64, 129][seed])
    pq.write_table(random_table(seed + 100, nested=12 if seed else 3), tmp_path / "source.parquet")
    source = spark.read.parquet(str(tmp_path / "source.parquet"))
    small_pages = {"parquet.page.size": 100, "parquet.page.size.row.check.min": 3}
    second = {"parquet.writer.version": "v2"}
    legacy = {"spark.sql.parquet.writeLegacyFormat": "true"}
    micros = {"spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS"}
    ways = [
        ("snappy", {}, {}),
        ("zstd", {**small_pages, **second}, micros),
        ("lz4", {**small_pages, **second, "parquet.enable.dictionary": False}, legacy),
        ("gzip", {**small_pages, "parquet.block.size": 20_000}, legacy),
        ("lz4_raw", {**small_pages, "parquet.dictionary.page.size": 100}, {}),
    ]
    for codec, options, values in ways:
        with settings(spark, values):
            source.write.options(**options).parquet(str(tmp_path / "t"), "append", None, codec)
    table = spark.read.parquet(str(tmp_path / "t"))
    with plugin_off(spark):
        failure = outcome_of(digests(table.where(SOME_PAGES)))
    if not isinstance(failure, str):
        assert_whole_and_filtered(spark, table, 300 * len(ways))
        return
    # Spark's reader cannot skip some values of version 2 pages, so it must read them all.
    assert re.search("No more values to read|skipFixedLenByteArray", failure), failure
    ours = digests(table.where(SOME_PAGES)).collect()
    spark.conf.set("spark.sql.parquet.filterPushdown", "false")
    assert assert_decoded(spark, lambda: digests(table.where(SOME_PAGES))) == ours


@pytest.mark.parametrize("legacy", [pytest.param("false", marks=pytest.mark.smoke), "true"])
def test_sparks_own_types_and_lists_without_nulls(spark, tmp_path, legacy):
    spark.conf.set("spark.sql.parquet.writeLegacyFormat", legacy)
    spark.conf.set(READER_ROWS, 16)
    types = {
        **FLAT,
        **NESTED,
        "collated": SPECIAL["collated"],
        "year_month": "make_ym_interval(int(id - 20), 1)",
        "dense": "sequence(0, id % 4)",
        "dense_matrix": "array(sequence(0, id % 3), slice(array(id), 1, int(id % 2)))",
        "dense_structs": "slice(array(struct(id, nullif(id, 3))), 1, int(id % 2))",
    }
    sample(spark, types).write.parquet(str(tmp_path / "t"))
    assert_decoded(spark, lambda: digests(spark.read.parquet(str(tmp_path / "t"))))


def test_required_columns_and_fixed_lengths(spark, tmp_path):
    point = pa.struct([pa.field("x", pa.int64(), False), pa.field("y", pa.string())])
    fields = [
        pa.field("id", pa.int64(), False),
        pa.field("code", pa.binary(3)),
        pa.field("point", point, False),
        pa.field("maybe", point),
        pa.field("embedding", pa.list_(pa.field("element", pa.float32(), False), 5), False),
    ]
    rows = [
        {
            "id": i,
            "code": b"%03d" % i if i % 5 else None,
            "point": {"x": i, "y": "y" * (i % 3) or None},
            "maybe": {"x": -i} if i % 4 else None,
            "embedding": [i / 4] * 5,
        }
        for i in range(300)
    ]
    files = write_with_each("pyarrow", pa.Table.from_pylist(rows, pa.schema(fields)), tmp_path)
    spark.conf.set(READER_ROWS, 23)
    assert_whole_and_filtered(spark, spark.read.parquet(str(tmp_path)), 300 * files)


def test_split_streams_that_spark_cannot_read(spark, tmp_path):
    path = str(tmp_path / "t.parquet")
    values = pa.array(range(20), pa.uint32() if SPARK_READS_SPLIT_STREAMS else pa.float64())
    pq.write_table(pa.table({"v": values}), path, use_dictionary=False, use_byte_stream_split=True)
    table = spark.read.parquet(path)
    assert_same_outcome(spark, lambda: digests(table), error="UnsupportedOperation", node=DECODE)


@pytest.mark.parametrize(
    ("stored", "wanted", "values"),
    [
        ("int(id)", "long", {}),
        ("cast(id as decimal(5, 1))", "decimal(12, 3)", {}),
        ("struct(id a)", "struct<a: long, b: long>", {}),
        ("parse_json(string(id))", "variant", {}),
        ("date'1000-01-01'", "date", {"spark.sql.parquet.datetimeRebaseModeInWrite": "LEGACY"}),
        (
            "timestamp'1000-01-01'",
            "timestamp",
            {"spark.sql.parquet.int96RebaseModeInWrite": "LEGACY"},
        ),
    ],
    ids=["wider", "rescaled", "missing field", "variant", "old dates", "old timestamps"],
)
def test_what_is_left_to_spark(spark, tmp_path, stored, wanted, values):
    with settings(spark, values):
        spark.range(9, numPartitions=1).selectExpr(f"{stored} v").write.parquet(str(tmp_path / "t"))
    table = spark.read.schema(f"v {wanted}").parquet(str(tmp_path / "t"))
    assert assert_left_to_spark(spark, lambda: digests(table))
