package io.bowstring.operator;

import io.bowstring.encode.BatchLimits;
import io.bowstring.runner.Task;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.transport.Outbox;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Turns its input into cells for {@code bowstring.to_arrow}: each a whole stream of one batch. */
public record CollectOperator(List<Attribute> input, Receiver receiver, WorkerSettings settings)
    implements Operator {
  /** Who gets the cells, which decides where batches end. */
  public enum Receiver {
    /** As in Spark, by rows alone: the values that PyArrow gives pandas depend on the cuts. */
    CLASSIC_DRIVER,
    /** Also by bytes, to keep a cell well within a gRPC message. */
    CONNECT_CLIENT
  }

  /** The name of the one output column of a {@code mapInArrow} that asks for this operator. */
  public static final String MARKER = "__bowstring_arrow_stream";

  private static final long CONNECT_CELL_BYTES = 4 << 20;

  /** An unsafe row's null bits and one field. */
  private static final int ROW_HEADER = 2 * Long.BYTES;

  @Override
  public Iterator<InternalRow> rows(Task task, List<Input> inputs) {
    long maxBytes = receiver == Receiver.CONNECT_CLIENT ? CONNECT_CELL_BYTES : Long.MAX_VALUE;
    BatchLimits limits = new BatchLimits(BatchLimits.of(SQLConf.get()).maxRows(), maxBytes);
    Sender sender = Sender.flat(task, Attributes.schema(input), limits, settings);
    Feed feed = Selection.all(input).feed(task, inputs.get(0), Tap.NONE);
    return Iterators.generate(feed::hasNext, () -> nextCell(task, sender, feed));
  }

  private static InternalRow nextCell(Task task, Sender sender, Feed feed) {
    long start = task.ownNanoTime();
    try (Outbox stream = new Outbox(unused -> false, task.allocator())) {
      sender.startStream(stream);
      sender.writeBatch(stream, feed);
      sender.endStream(stream);
      if (stream.written() > ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH - ROW_HEADER) {
        throw new IllegalStateException(
            "A batch of "
                + stream.written()
                + " bytes is too large to collect. Lower spark.sql.execution.arrow.maxRecordsPerBatch.");
      }
      int size = (int) stream.written();
      byte[] bytes = new byte[ROW_HEADER + size];
      stream.copyTo(bytes, ROW_HEADER);
      UnsafeRow row = new UnsafeRow(1);
      row.pointTo(bytes, bytes.length);
      row.setLong(0, (long) ROW_HEADER << Integer.SIZE | size);
      task.meters().encodeTime().add(task.ownNanoTime() - start);
      return row;
    }
  }
}
