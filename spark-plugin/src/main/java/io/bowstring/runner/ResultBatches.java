package io.bowstring.runner;

import io.bowstring.ipc.ResultFormat;
import io.bowstring.ipc.StreamReader;
import io.bowstring.transport.Inbox;
import java.io.IOException;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.AccumulatorV2;

/**
 * The batches of the worker's reply, metered. They are read in place, so Spark's limits for output,
 * which bound its copies, do not apply.
 */
final class ResultBatches {

  private final Task task;
  private final Inbox inbox;
  private final ResultFormat format;
  private final AccumulatorV2<Object, Object> bytesReceived;
  private final AccumulatorV2<Object, Object> rowsReceived;
  private StreamReader stream;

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
  }

  void startStream() {
    stream = new StreamReader(inbox, format, task.allocator());
    task.onClose(stream::close);
  }

  /** The next batch, or null outside a stream. */
  ColumnarBatch next() throws IOException {
    inbox.discardRead();
    long start = inbox.position();
    ColumnarBatch batch = stream == null ? null : stream.next();
    bytesReceived.add(inbox.position() - start);
    if (batch == null) {
      stream = null;
      return null;
    }
    rowsReceived.add((long) batch.numRows());
    task.meters().batchesReceived().add(1);
    return batch;
  }
}
