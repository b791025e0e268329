package io.bowstring.input;

import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** One partition of a child's output. */
public sealed interface Input {
  /** Rows, which may all be one reused object. */
  record Rows(Iterator<InternalRow> rows) implements Input {}

  /** The rows of a stage that can also write their values into a batch. */
  record Generated(Iterator<InternalRow> rows, ValueHandoff handoff) implements Input {}

  /** Batches, each valid until the next is asked for. */
  record Columns(Iterator<ColumnarBatch> batches) implements Input {}

  /** An exchange's rows, or the same through a cursor that takes whole chunks, past any limit. */
  record Chunks(Iterator<InternalRow> rows, InputCursor cursor) implements Input {}

  /** Sorted rows, or the same in their groups. */
  record Groups(Iterator<InternalRow> rows, Iterator<Group> groups) implements Input {}

  /** The rows, for operators that are never given columns. */
  default Iterator<InternalRow> rows() {
    throw new IllegalStateException("Expected rows, but the child produces columns");
  }
}
