"""The map functions that several suites apply."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame


def arrow_identity(df: DataFrame) -> DataFrame:
    return df.mapInArrow(_identity, df.schema)


def pandas_identity(df: DataFrame) -> DataFrame:
    return df.mapInPandas(_identity, df.schema)


def arrow_rewrite(df: DataFrame) -> DataFrame:
    """Returns new values in every column, so that none can come back as a reference."""
    return df.mapInArrow(_rewrite, df.schema)


def _identity(batches: Any) -> Iterator[Any]:
    yield from batches


def _rewrite(batches: Any) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield pa.record_batch([_rewritten(column) for column in batch], schema=batch.schema)


def _rewritten(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        return pa.ListArray.from_arrays(column.offsets, _rewritten(column.values), column.type)
    if pa.types.is_string(column.type):
        return pc.ascii_swapcase(column)
    if pa.types.is_boolean(column.type):
        return pc.invert(column)
    if pa.types.is_date32(column.type):
        return pc.add(column.view(pa.int32()), pa.scalar(1, pa.int32())).view(column.type)
    return pc.negate(column)
