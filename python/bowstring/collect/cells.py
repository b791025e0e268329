"""Moves a frame to the client as cells: binary values that each hold one Arrow IPC stream.

The cells come from a `mapInArrow` whose only output column is `MARKER`. The plugin replaces it
with `BowstringCollectArrow`, which writes the same cells without a Python worker.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from pyspark.sql import DataFrame
from pyspark.sql.types import BinaryType, StructField, StructType

from bowstring.collect.schemas import is_connect, is_set, with_plain_names
from bowstring.diagnostics import is_loaded

if TYPE_CHECKING:
    import pyarrow as pa

MARKER = "__bowstring_arrow_stream"

_CELL_BYTES = 4 << 20

# A final limit would gain a shuffle under the marker, and local rows need no executors.
_CHEAPER_IN_SPARK = {"GlobalLimit", "Offset", "Tail", "LocalRelation", "CommandResult"}


def cells_of(df: DataFrame) -> DataFrame | None:
    """The frame of `df`'s cells, in order, or None if Spark's own collect is the better way."""
    spark = df.sparkSession
    if not is_loaded(spark) or not is_set(spark, "spark.bowstring.enabled") or df.isStreaming:
        return None
    marker_schema = StructType([StructField(MARKER, BinaryType())])
    cells = with_plain_names(df).mapInArrow(_cell_writer(), marker_schema)
    return None if _last_operator_below_marker(cells) in _CHEAPER_IN_SPARK else cells


def table_of(cells: DataFrame, df: DataFrame, schema: pa.Schema) -> pa.Table:
    """Runs `cells`, on behalf of `df`. The table has the types that executors sent."""
    import pyarrow as pa

    batches = [batch for cell in _collect(cells, df) for batch in pa.ipc.open_stream(cell)]
    if not batches:
        return schema.empty_table()
    table = pa.Table.from_batches(batches)
    return table if table.column_names == schema.names else table.rename_columns(schema.names)


def _collect(cells: DataFrame, df: DataFrame) -> list[Any]:
    if not is_connect(df.sparkSession):
        from bowstring.collect.classic import collect_cells  # A Connect client may lack Py4J.

        return collect_cells(cells)
    arrived = cells.toArrow().column(0)
    connect_frame: Any = df
    connect_frame._execution_info = cells.executionInfo
    return [cell.as_buffer() for cell in arrived]


def _cell_writer() -> Callable[[Iterable[pa.RecordBatch]], Iterator[pa.RecordBatch]]:
    """The function runs only if the plugin has stood down, as when an executor's jar differs."""

    # Nested functions are pickled by value, so executors need not have this package.
    def pieces(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        if batch.nbytes <= _CELL_BYTES or batch.num_rows == 1:
            yield batch
        else:
            yield from pieces(batch.slice(0, batch.num_rows // 2))
            yield from pieces(batch.slice(batch.num_rows // 2))

    def write_cells(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import pyarrow as pa

        for batch in batches:
            for piece in pieces(batch):
                stream = pa.BufferOutputStream()
                with pa.ipc.new_stream(stream, piece.schema) as writer:
                    writer.write_batch(piece)
                cell = pa.array([stream.getvalue().to_pybytes()], pa.binary())
                yield pa.RecordBatch.from_arrays([cell], [MARKER])

    return write_cells


def _last_operator_below_marker(cells: DataFrame) -> str:
    frame: Any = cells
    if is_connect(cells.sparkSession):
        plan = frame._explain_string(extended=True).partition("== Optimized Logical Plan ==")[2]
    else:
        plan = frame._jdf.queryExecution().optimizedPlan().toString()
    operators: list[str] = re.findall(r"^ *(?:\+- )?(\w+)", plan, re.MULTILINE)
    below = operators[operators.index("MapInArrow") + 1 :] if "MapInArrow" in operators else []
    return next((operator for operator in below if operator != "Project"), "")
