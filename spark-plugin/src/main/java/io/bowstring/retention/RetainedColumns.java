package io.bowstring.retention;

import io.bowstring.catalyst.Iterators;
import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.BatchFormat;
import io.bowstring.encode.BatchLimits;
import io.bowstring.input.InputListener;
import io.bowstring.runner.OperatorContext;
import io.bowstring.transport.ProtocolViolation;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Selection;
import io.bowstring.vector.SlicedVector;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.BiFunction;
import java.util.function.IntBinaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Input columns that wait for their results, copied out of vectors that the source reuses. */
public final class RetainedColumns implements InputListener {
  /** Where chunks end. None holds rows of two source batches. */
  public enum Chunks {
    SMALL,
    WHOLE_SOURCE_BATCHES
  }

  /** Small enough to stay in cache, and for many tasks to build theirs at once. */
  private static final long CHUNK_BYTES = 1 << 20;

  /** Smaller chunks would cost more to describe than to keep. */
  private static final long SMALLEST_BYTES_PER_COLUMN = 4096;

  private final Layout layout;
  private final long chunkBytes;
  private final NativeBudget.Account budget = NativeBudget.EXECUTOR.new Account();
  private final BatchEncoder encoder;
  private final ChunkQueue queue;
  private int chunkRows = Integer.MAX_VALUE;
  private long bytesThisBatch;
  private Chunk headChunk;
  private ColumnarBatch head = new ColumnarBatch(new ColumnVector[0], 0);
  private int headPosition;

  /** Its task closes it. */
  public RetainedColumns(OperatorContext context, Layout layout, Chunks chunks) {
    this.layout = layout;
    chunkBytes =
        chunks == Chunks.SMALL
            ? Math.max(CHUNK_BYTES, SMALLEST_BYTES_PER_COLUMN * layout.children().size())
            : Long.MAX_VALUE / 2;
    context.onClose(budget::close);
    BufferAllocator allocator =
        context.allocator().newChildAllocator("kept columns", budget, 0, Long.MAX_VALUE);
    context.onClose(allocator::close);
    // Chunks are cut by rows, which is cheaper. This limit is for a wrong guess at their width.
    BatchLimits limits = new BatchLimits(Integer.MAX_VALUE, 2 * chunkBytes);
    encoder = new BatchEncoder(BatchFormat.internal(layout), limits, allocator);
    context.onClose(encoder::close);
    queue =
        new ChunkQueue(
            context.taskContext().taskMemoryManager(),
            context.taskContext().taskMetrics(),
            SpillFile::inLocalDirectory);
    context.onClose(queue::close);
    context.onClose(this::closeHead);
  }

  @Override
  public void add(InternalRow row) {
    throw new UnsupportedOperationException("Rows are kept as rows");
  }

  @Override
  public void add(ColumnVector[] columns, int from, int count) {
    keep(count, (done, rows) -> encoder.append(columns, from + done, rows));
  }

  @Override
  public void add(Selection selection) {
    keep(selection.count(), (done, rows) -> encoder.append(selection.slice(done, rows), null));
  }

  /** Keeps the rows that the first {@code count} of the {@code numbers} name. */
  public void add(ColumnVector[] columns, int[] numbers, int count) {
    keep(count, (done, rows) -> encoder.gather(columns, numbers, done, rows));
  }

  private void keep(int count, IntBinaryOperator append) {
    for (int done = 0; done < count; ) {
      Chunk chunk;
      try {
        done += append.applyAsInt(done, Math.min(chunkRows, count - done));
        chunk = seal();
      } finally {
        budget.settle();
      }
      queue.add(chunk);
    }
  }

  @Override
  public long endBatch() {
    long bytes = bytesThisBatch;
    bytesThisBatch = 0;
    return bytes;
  }

  private Chunk seal() {
    long bytes = Math.max(1, encoder.sizeInBytes());
    bytesThisBatch += bytes;
    chunkRows = Math.max(1, (int) ((double) chunkBytes / bytes * encoder.rows()));
    Chunk built = new Chunk.Native(encoder.takeBatch());
    if (budget.hasRoom()) {
      return built;
    }
    try (built) {
      return new Chunk.OnHeap(built.packed());
    }
  }

  private void closeHead() {
    if (headChunk != null) {
      headChunk.close();
      headChunk = null;
    }
  }

  /** The kept columns followed by those of {@code results}, in one batch for each chunk met. */
  public Iterator<ColumnarBatch> join(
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
      if (queue.isEmpty()) {
        throw new ProtocolViolation("more results than input rows");
      }
      closeHead();
      headChunk = queue.remove();
      head = ArrowView.batch(layout, headChunk.rows());
      headPosition = 0;
    }
    int rows = Math.min(limit, head.numRows() - headPosition);
    headPosition += rows;
    return SlicedVector.slice(head, headPosition - rows, rows);
  }
}
