"""Receives cells from a Connect server, whose JVM a client cannot call.

The cells come from a `mapInArrow` whose only output column is `MARKER`. The plugin replaces it
with `BowstringCollectArrow`, which writes the same cells without a Python worker.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from pyspark.sql import DataFrame
from pyspark.sql.types import BinaryType, StructField, StructType

from bowstring.collect.schemas import with_plain_names

if TYPE_CHECKING:
    import pyarrow as pa

MARKER = "__bowstring_arrow_stream"

_CELL_BYTES = 4 << 20

# A final limit would gain a shuffle under the marker, and local rows need no executors.
_CHEAPER_IN_SPARK = {"GlobalLimit", "Offset", "Tail", "LocalRelation", "CommandResult"}


def collect_cells(df: DataFrame) -> list[Any] | None:
    """None if Spark's own collect is the better way."""
    marker_schema = StructType([StructField(MARKER, BinaryType())])
    cells = with_plain_names(df).mapInArrow(_cell_writer(), marker_schema)
    if _last_operator_below_marker(cells) in _CHEAPER_IN_SPARK:
        return None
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
    plan = frame._explain_string(extended=True).partition("== Optimized Logical Plan ==")[2]
    operators: list[str] = re.findall(r"^ *(?:\+- )?(\w+)", plan, re.MULTILINE)
    below = operators[operators.index("MapInArrow") + 1 :] if "MapInArrow" in operators else []
    return next((operator for operator in below if operator != "Project"), "")
