"""The files of apache/parquet-testing, a checkout of which PARQUET_TESTING names."""

import os
from pathlib import Path

import pytest
from operator_kit import READER_ROWS
from parquet_kit import digests, outcome_of, routes_of

from harness import plugin_off

FOLDER = os.environ.get("PARQUET_TESTING")
FILES = sorted(Path(FOLDER).glob("*data/*.parquet")) if FOLDER else []

LEFT_TO_SPARK = {"ARROW-GH-45185", "byte_array_decimal", "null_list"}
MAY_FAIL_IN_SPARK = {
    "ARROW-GH-47662",
    "ARROW-RS-GH-6229-LEVELS",
    "PARQUET-1481",
    "byte_array_decimal",
    "byte_stream_split.zstd",
    "large_string_map.brotli",
    "nation.dict-malformed",
    "non_hadoop_lz4_compressed",
}

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FOLDER, reason="needs PARQUET_TESTING")]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_reads_as_in_spark(spark, path):
    spark.conf.set(READER_ROWS, 100)
    try:
        table = spark.read.parquet(str(path))
    except Exception:
        pytest.skip("Spark cannot read its schema")
    with plugin_off(spark):
        expected = outcome_of(digests(table))
    df = digests(table)
    assert outcome_of(df) == expected
    if isinstance(expected, str):
        assert path.stem in MAY_FAIL_IN_SPARK, expected
    else:
        assert routes_of(df) == ((0, 1) if path.stem in LEFT_TO_SPARK else (1, 0))
