"""Scalar and table functions. The functions do little, so the hand-off is what is timed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

# PySpark's overloads describe decorated, annotated functions, which these lambdas are not.
_functions: Any = F


def scalar_pandas(df: DataFrame) -> DataFrame:
    return df.withColumn(
        "taxed", _functions.pandas_udf(lambda price: price * 1.2, "double")("price")
    )


def scalar_arrow(df: DataFrame) -> DataFrame:
    add_tax = _functions.arrow_udf(lambda price: pc.multiply(price, 1.2), "double")
    return df.withColumn("taxed", add_tax("price"))


def table_function(df: DataFrame) -> DataFrame:
    class Echo:
        def eval(self, batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
            yield batch

    result: DataFrame = _functions.arrow_udtf(Echo, returnType=df.schema)(df.asTable())
    return result
