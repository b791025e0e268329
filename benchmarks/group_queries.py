"""Queries over groups of `key`. The functions do little, so grouping and hand-off are timed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.util import PythonEvalType

# PySpark's overloads describe decorated, annotated functions, which these lambdas are not.
_functions: Any = F


def by_part(lineitem: DataFrame) -> DataFrame:
    return lineitem.withColumn("key", F.col("l_partkey") % 1000)


def grouped_arrow(df: DataFrame) -> DataFrame:
    return df.groupBy("key").applyInArrow(lambda group: group, df.schema)


def grouped_pandas(df: DataFrame) -> DataFrame:
    return df.groupBy("key").applyInPandas(lambda group: group, df.schema)


def cogrouped_arrow(df: DataFrame, split_by: str = "id") -> DataFrame:
    even, odd = (df.where(f"{split_by} % 2 = {parity}").groupBy("key") for parity in (0, 1))
    return even.cogroup(odd).applyInArrow(
        lambda left, right: pa.concat_tables([left, right]), df.schema
    )


def cogrouped_lineitem(df: DataFrame) -> DataFrame:
    return cogrouped_arrow(df, "l_orderkey")


def aggregate_lineitem(df: DataFrame) -> DataFrame:
    return df.groupBy("key").agg(_total_quantity().alias("total"))


def window_lineitem(df: DataFrame) -> DataFrame:
    return df.withColumn("total", _total_quantity().over(Window.partitionBy("key")))


def aggregate_readings(df: DataFrame) -> DataFrame:
    return df.groupBy("key").agg(_reading_count().alias("total"))


def window_readings(df: DataFrame) -> DataFrame:
    return df.withColumn("total", _reading_count().over(Window.partitionBy("key")))


def _total_quantity() -> Column:
    return _aggregate(lambda values: values.sum(), F.col("l_quantity").cast("long"))


def _reading_count() -> Column:
    return _aggregate(lambda arrays: sum(map(len, arrays.to_numpy())), F.col("readings"))


def _aggregate(function: Callable[[pd.Series], int], argument: Column) -> Column:
    udf = _functions.pandas_udf(function, "long", PythonEvalType.SQL_GROUPED_AGG_PANDAS_UDF)
    result: Column = udf(argument)
    return result
