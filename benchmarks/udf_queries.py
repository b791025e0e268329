"""A query for each Arrow UDF API. The functions do little, so the hand-off is what is timed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.util import PythonEvalType

# PySpark's overloads describe decorated, annotated functions, which these lambdas are not.
_functions: Any = F


def scalar_pandas(df: DataFrame) -> DataFrame:
    return df.withColumn(
        "taxed", _functions.pandas_udf(lambda price: price * 1.2, "double")("price")
    )


def scalar_arrow(df: DataFrame) -> DataFrame:
    add_tax = _functions.arrow_udf(lambda price: pc.multiply(price, 1.2), "double")
    return df.withColumn("taxed", add_tax("price"))


def grouped_arrow(df: DataFrame) -> DataFrame:
    return df.groupBy("key").applyInArrow(lambda group: group, df.schema)


def grouped_pandas(df: DataFrame) -> DataFrame:
    return df.groupBy("key").applyInPandas(lambda group: group, df.schema)


def cogrouped_arrow(df: DataFrame) -> DataFrame:
    even, odd = (df.where(f"id % 2 = {parity}").groupBy("key") for parity in (0, 1))
    return even.cogroup(odd).applyInArrow(
        lambda left, right: pa.concat_tables([left, right]), df.schema
    )


def aggregate(df: DataFrame) -> DataFrame:
    return df.groupBy("key").agg(_total()("quantity").alias("total"))


def window(df: DataFrame) -> DataFrame:
    return df.withColumn("total", _total()("quantity").over(Window.partitionBy("key")))


def table_function(df: DataFrame) -> DataFrame:
    class Echo:
        def eval(self, batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
            yield batch

    result: DataFrame = _functions.arrow_udtf(Echo, returnType=df.schema)(df.asTable())
    return result


def _total() -> Any:
    grouped_aggregate = PythonEvalType.SQL_GROUPED_AGG_PANDAS_UDF
    return _functions.pandas_udf(lambda values: values.sum(), "long", grouped_aggregate)
