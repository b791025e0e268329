package io.bowstring.operator;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.BatchFormat;
import io.bowstring.encode.BatchLimits;
import io.bowstring.ipc.Body;
import io.bowstring.runner.Task;
import io.bowstring.transport.ProtocolViolation;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.SlicedVector;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.BiFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Input columns that wait for their results, copied out of vectors that the source reuses. */
final class KeptColumns implements Tap {
  /** Bounds what a chunk holds outside the memory manager's count, however a dictionary expands. */
  static final BatchLimits LARGEST_CHUNK = BatchLimits.NONE.withBytesAtMost(8 << 20);

  /** Smaller chunks would cost more to describe than to keep. */
  private static final long SMALLEST_BYTES_PER_COLUMN = 4096;

  private final Layout layout;
  private final BufferAllocator allocator;
  private final BatchEncoder encoder;
  private final ChunkQueue queue;
  private ArrowBuf room;
  private long placedBytes;
  private long bytesThisBatch;
  private ColumnarBatch head = new ColumnarBatch(new ColumnVector[0], 0);
  private int headPosition;

  /** Its task closes it. A chunk ends within a source batch only at {@code chunkLimits}. */
  KeptColumns(Task task, Layout layout, BatchLimits chunkLimits) {
    this.layout = layout;
    allocator = task.allocator();
    encoder = new BatchEncoder(BatchFormat.internal(layout), chunkLimits, allocator);
    queue = new ChunkQueue(task);
    room = allocator.getEmpty();
    task.onClose(encoder::close);
    task.onClose(() -> room.close());
  }

  @Override
  public void add(InternalRow row) {
    encoder.append(row, null);
    if (encoder.isFull()) {
      seal();
    }
  }

  @Override
  public void add(ColumnVector[] columns, int from, int count) {
    for (int done = 0; done < count; ) {
      done += encoder.append(columns, from + done, count - done);
      if (encoder.isFull()) {
        seal();
      }
    }
  }

  @Override
  public long endBatch() {
    if (encoder.rows() > 0
        && encoder.sizeInBytes() >= SMALLEST_BYTES_PER_COLUMN * layout.children().size()) {
      seal();
    }
    long bytes = bytesThisBatch;
    bytesThisBatch = 0;
    return bytes;
  }

  /** Queues the rows so far, and has the encoder build the next chunk where it will be kept. */
  private void seal() {
    ArrowData rows = encoder.finish();
    Body body = new Body(room.memoryAddress(), placedBytes);
    ArrowBuf memory = room;
    boolean outgrown = body.bytesWith(rows) > room.capacity();
    if (outgrown) {
      memory = allocator.buffer(Body.bytesFor(rows));
      body = new Body(memory.memoryAddress(), 0);
    }
    Chunk chunk = new Chunk(body.gather(rows), memory, body.bytes());
    if (outgrown) {
      room.close();
    }
    room = allocator.getEmpty();
    bytesThisBatch += body.bytes();
    encoder.reset();
    queue.add(chunk);
    placedBytes = encoder.expectedBytes();
    room = allocator.buffer(placedBytes);
    encoder.placeAt(room.memoryAddress());
  }

  /** The kept columns followed by those of {@code results}, in one batch for each chunk met. */
  Iterator<ColumnarBatch> join(
      ColumnarBatch results, BiFunction<ColumnVector[], Integer, ColumnarBatch> newBatch) {
    int[] joined = {0};
    return Iterators.generate(
        () -> joined[0] < results.numRows(),
        () -> {
          ColumnarBatch left = take(results.numRows() - joined[0]);
          ColumnarBatch right = SlicedVector.slice(results, joined[0], left.numRows());
          joined[0] += left.numRows();
          ColumnVector[] columns = new ColumnVector[left.numCols() + right.numCols()];
          Arrays.setAll(
              columns, i -> i < left.numCols() ? left.column(i) : right.column(i - left.numCols()));
          return newBatch.apply(columns, left.numRows());
        });
  }

  private ColumnarBatch take(int limit) {
    if (headPosition == head.numRows()) {
      if (queue.isEmpty() && encoder.rows() == 0) {
        throw new ProtocolViolation("more results than input rows");
      } else if (queue.isEmpty()) {
        seal();
      }
      head = ArrowView.batch(layout, queue.next());
      headPosition = 0;
    }
    int rows = Math.min(limit, head.numRows() - headPosition);
    headPosition += rows;
    return SlicedVector.slice(head, headPosition - rows, rows);
  }
}
