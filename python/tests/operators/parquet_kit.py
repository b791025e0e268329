"""Compares what Python is given from Parquet files with what Spark's own reader gives it."""

import hashlib
import re
import sys

import pyarrow as pa
from pyspark import cloudpickle

from harness import assert_same, describe_error, metrics_of

cloudpickle.register_pickle_by_value(sys.modules[__name__])

DECODE = "BowstringDecodeParquet"


def comparable(kind):
    """The type with times as numbers, since Python's cannot hold all of them."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(comparable(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(comparable(kind.key_type), comparable(kind.item_type))
    if pa.types.is_list(kind):
        return pa.list_(comparable(kind.value_type))
    if pa.types.is_temporal(kind) and kind.bit_width <= 64:
        return pa.int32() if kind.bit_width == 32 else pa.int64()
    return pa.binary() if pa.types.is_string(kind) else kind


def digests(df):
    """A row for each batch that mapInArrow is given, with a digest of each column."""

    def digest(column):
        values = column.view(comparable(column.type)).to_pylist()
        return hashlib.sha1(f"{column.type}{values}".encode()).hexdigest()[:8]

    def report(batches):
        for batch in batches:
            batch.validate()
            seen = [f"{name}={digest(batch[name])}" for name in batch.schema.names]
            yield pa.record_batch([[batch.num_rows], [" ".join(seen)]], ["rows", "seen"])

    return df.mapInArrow(report, "rows long, seen string")


def routes_of(df):
    """How many files were decoded, and how many were left to Spark."""
    metrics = metrics_of(df, DECODE)
    return metrics["filesDecoded"], metrics["filesLeftToSpark"]


def compare(spark, query, ordered=True):
    """Asserts the same rows off and on. Returns them, and the DataFrame that ran with it on."""
    built = []

    def remembered():
        built.append(query())
        return built[-1]

    return assert_same(spark, remembered, DECODE, ordered), built[-1]


def assert_decoded(spark, query, ordered=True):
    """Asserts the same rows off and on, and that no file was left to Spark. Returns the rows."""
    rows, df = compare(spark, query, ordered)
    decoded, left = routes_of(df)
    assert decoded > 0 and left == 0, f"{decoded} files were decoded, and {left} left to Spark"
    return rows


def assert_left_to_spark(spark, query):
    rows, df = compare(spark, query)
    decoded, left = routes_of(df)
    assert decoded == 0 and left > 0, f"{decoded} files were decoded, and {left} left to Spark"
    return rows


def outcome_of(df):
    """The rows, or a description of the error without the addresses of objects."""
    try:
        return df.collect()
    except Exception as error:
        return re.sub(r"@[0-9a-f]+", "@", describe_error(error))
