"""Every API on a table of any schema. Functions return what they are given, or count it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.util import PythonEvalType

from benchmarks import group_queries, udf_queries
from benchmarks.map_functions import arrow_identity, pandas_identity

Transform = Callable[[DataFrame], DataFrame]

_GROUPS = 100

# PySpark's overloads describe decorated, annotated functions, which these lambdas are not.
_functions: Any = F


def _arrow_udf(*arguments: Any) -> Any:
    """Looked up when it is used, since Spark 4.0 lacks it."""
    return _functions.arrow_udf(*arguments)


def _of_last_column(udf: Callable[..., Any], **options: Any) -> Transform:
    """The last column is the one that gives each table its name."""

    def transform(df: DataFrame) -> DataFrame:
        last = df.schema[-1]
        return df.withColumn(last.name, udf(lambda x: x, last.dataType, **options)(last.name))

    return transform


def _beside_a_udf(df: DataFrame) -> DataFrame:
    first = df.schema[0]
    return df.withColumn("copy", _functions.arrow_udf(lambda x: x, first.dataType)(first.name))


def _keyed(transform: Transform) -> Transform:
    def with_key(df: DataFrame) -> DataFrame:
        return transform(df.select(F.pmod(F.hash(df[0]), F.lit(_GROUPS)).alias("key"), "*"))

    return with_key


def _cogrouped(df: DataFrame) -> DataFrame:
    keys = df.sparkSession.range(_GROUPS).select(F.col("id").cast("int").alias("key"))
    pairs = df.groupBy("key").cogroup(keys.groupBy("key"))
    return pairs.applyInArrow(lambda left, _: left, df.schema)


def _size_of_last_column(df: DataFrame) -> Column:
    size = _functions.pandas_udf(
        lambda x: len(x), "long", PythonEvalType.SQL_GROUPED_AGG_PANDAS_UDF
    )
    column: Column = size(df.columns[-1])
    return column


def _aggregate(df: DataFrame) -> DataFrame:
    return df.groupBy("key").agg(_size_of_last_column(df).alias("size"))


def _window(df: DataFrame) -> DataFrame:
    return df.withColumn("size", _size_of_last_column(df).over(Window.partitionBy("key")))


QUERIES: dict[str, Transform] = {
    "mapInArrow": arrow_identity,
    "mapInPandas": pandas_identity,
    "arrow_udf": _of_last_column(_arrow_udf),
    "pandas_udf": _of_last_column(_functions.pandas_udf),
    "udf": _of_last_column(F.udf, useArrow=True),
    "beside-udf": _beside_a_udf,
    "applyInArrow": _keyed(group_queries.grouped_arrow),
    "applyInPandas": _keyed(group_queries.grouped_pandas),
    "cogroup": _keyed(_cogrouped),
    "aggregate": _keyed(_aggregate),
    "window": _keyed(_window),
    "arrow_udtf": udf_queries.table_function,
}
