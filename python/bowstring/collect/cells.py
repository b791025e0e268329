"""Moves a frame to the client as cells: binary values that each hold one Arrow IPC stream."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyspark.sql import DataFrame

from bowstring.collect.schemas import is_connect, is_set
from bowstring.diagnostics import is_loaded

if TYPE_CHECKING:
    import pyarrow as pa


def table_of(df: DataFrame, schema: pa.Schema) -> pa.Table | None:
    """The rows in the types that executors sent, or None where Spark should collect them."""
    import pyarrow as pa

    cells = _cells_of(df)
    if cells is None:
        return None
    batches = [batch for cell in cells for batch in pa.ipc.open_stream(cell)]
    if not batches:
        return schema.empty_table()
    table = pa.Table.from_batches(batches)
    return table if table.column_names == schema.names else table.rename_columns(schema.names)


def _cells_of(df: DataFrame) -> list[Any] | None:
    spark = df.sparkSession
    if not is_loaded(spark) or not is_set(spark, "spark.bowstring.enabled") or df.isStreaming:
        return None
    if is_connect(spark):
        from bowstring.collect import connect

        return connect.collect_cells(df)
    from bowstring.collect import classic  # A Connect client may lack Py4J.

    return classic.collect_cells(df)
