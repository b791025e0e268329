package io.bowstring.operator;

import io.bowstring.encode.BatchFormat;
import io.bowstring.encode.BatchLimits;
import io.bowstring.ipc.StreamWriter;
import io.bowstring.runner.Task;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.transport.Outbox;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.StructType;

/** Writes batches of one schema for Python. Its task closes it. */
final class Sender {
  private final Task task;
  private final StructType sent;
  private final StreamWriter writer;

  private Sender(
      Task task, StructType sent, Schema schema, BatchFormat format, BatchLimits limits) {
    this.task = task;
    this.sent = sent;
    writer = new StreamWriter(schema, format, limits, task.allocator());
    task.onClose(writer::close);
  }

  static Sender flat(Task task, StructType columns, BatchLimits limits, WorkerSettings settings) {
    Schema schema = Shims.get().arrowSchema(columns, settings);
    return new Sender(task, columns, schema, BatchFormat.flat(columns, schema), limits);
  }

  static Sender wrapped(
      Task task, StructType columns, BatchLimits limits, WorkerSettings settings) {
    StructType sent = Attributes.wrap(columns);
    Schema schema = Shims.get().arrowSchema(sent, settings);
    return new Sender(task, sent, schema, BatchFormat.wrapped(columns, schema), limits);
  }

  void requireDistinctFields() {
    Shims.get().requireDistinctFields(sent);
  }

  void startStream(Outbox out) {
    writer.startStream(out);
  }

  /** Writes one batch, which is empty if the feed is. */
  void writeBatch(Outbox out, Feed feed) {
    writer.writeBatch(out, batch -> feed.fill(batch, Integer.MAX_VALUE));
    task.meters().batchesSent().add(1);
  }

  void endStream(Outbox out) {
    writer.endStream(out);
  }
}
