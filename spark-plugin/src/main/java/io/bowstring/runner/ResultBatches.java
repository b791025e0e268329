package io.bowstring.runner;

import io.bowstring.ipc.ResultFormat;
import io.bowstring.ipc.StreamReader;
import io.bowstring.shim.Shims;
import io.bowstring.transport.Inbox;
import io.bowstring.vector.Layout;
import io.bowstring.vector.SlicedVector;
import java.io.IOException;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.AccumulatorV2;

/** The batches of the worker's reply, metered and sliced to Spark's limits for output. */
final class ResultBatches {
  private final int maxRows;
  private final long maxBytes;
  private final Task task;
  private final Inbox inbox;
  private final ResultFormat format;
  private final AccumulatorV2<Object, Object> bytesReceived;
  private final AccumulatorV2<Object, Object> rowsReceived;
  private StreamReader stream;
  private ColumnarBatch batch;
  private int nextRow;
  private int sliceRows;

  ResultBatches(
      Task task,
      Inbox inbox,
      ResultFormat format,
      AccumulatorV2<Object, Object> bytesReceived,
      AccumulatorV2<Object, Object> rowsReceived) {
    this.task = task;
    this.inbox = inbox;
    this.format = format;
    this.bytesReceived = bytesReceived;
    this.rowsReceived = rowsReceived;
    // A slice lacks the getters of newer types. Such results leave as rows, so no operator sees
    // their batches.
    boolean slices = Layout.of(format.columns()).isViewable();
    maxRows = slices ? Shims.get().maxOutputRows(SQLConf.get()) : -1;
    maxBytes = slices ? Shims.get().maxOutputBytes(SQLConf.get()) : -1;
  }

  void startStream() {
    stream = new StreamReader(inbox, format, task.allocator());
    task.onClose(stream::close);
  }

  /** The next batch, or null outside a stream. */
  ColumnarBatch next() throws IOException {
    if ((batch == null || nextRow == batch.numRows()) && !receive()) {
      return null;
    }
    int rows = Math.min(sliceRows, batch.numRows() - nextRow);
    nextRow += rows;
    return SlicedVector.slice(batch, nextRow - rows, rows);
  }

  private boolean receive() throws IOException {
    inbox.discardRead();
    long start = inbox.position();
    batch = stream == null ? null : stream.next();
    long bytes = inbox.position() - start;
    bytesReceived.add(bytes);
    if (batch == null) {
      stream = null;
      return false;
    }
    rowsReceived.add((long) batch.numRows());
    task.meters().batchesReceived().add(1);
    nextRow = 0;
    sliceRows = maxRows > 0 ? maxRows : batch.numRows();
    if (maxRows <= 0 && maxBytes > 0 && bytes > maxBytes) {
      sliceRows = Math.max(1, (int) ((double) maxBytes / bytes * batch.numRows()));
    }
    return true;
  }
}
