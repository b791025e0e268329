package io.bowstring.exchange;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.Projections;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputProjection;
import io.bowstring.retention.SegmentCutter;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Selection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;

/**
 * One map task's records. It holds about a page of rows at a time, charged to Spark's memory
 * manager, and then gives out each partition's share of them. Its task closes it.
 */
public final class Splitter extends MemoryConsumer implements Iterator<Splitter.Addressed> {
  /** A chunk or a row, which is valid until the next is asked for. */
  public record Addressed(int partition, UnsafeRow bytes) {}

  /** Enough for a chunk to outweigh what it costs to start. */
  private static final long BYTES_PER_PARTITION = 32 * 1024;

  private static final long FEWEST_BYTES_HELD = 1 << 20;
  private static final long LARGEST_CHUNK_BYTES = 256 * 1024;

  /** A segment has room for millions of booleans, and each row's partition costs far more. */
  private static final int MOST_ROWS_UNCHARGED = 32 * 1024;

  private final OperatorContext context;
  private final Splitting splitting;
  private final Layout layout;
  private final InputCursor source;
  private final SegmentCutter cutter;
  private final ChunkWriter writer;
  private final Function<InternalRow, UnsafeRow> partitionOf;
  private final Supplier<UnsafeProjection> toUnsafe;
  private final long maxBytesHeld;
  private Iterator<Addressed> records = Collections.emptyIterator();
  private SavedBytes saved;
  private long bytesAsRows;
  private volatile boolean isAskedForMemory;

  private Splitter(OperatorContext context, Splitting splitting, Input input) {
    super(context.taskContext().taskMemoryManager(), MemoryMode.ON_HEAP);
    this.context = context;
    this.splitting = splitting;
    StructType schema = Attributes.schema(splitting.columns());
    layout = Layout.of(schema);
    source = SegmentCutter.cursorOver(context, input, splitting.columns());
    cutter = new SegmentCutter(layout, context.allocator());
    context.onClose(cutter::close);
    writer = new ChunkWriter(layout, context.allocator());
    context.onClose(writer::close);
    context.onClose(this::release);
    partitionOf =
        new InputProjection(List.of(splitting.partitionId()), splitting.columns()).ofBatchRows();
    toUnsafe = Projections.lazilyToUnsafe(schema);
    long wanted = Math.min(BYTES_PER_PARTITION * splitting.partitions(), pageSizeBytes() / 2);
    maxBytesHeld = Math.max(FEWEST_BYTES_HELD, wanted);
  }

  public static Iterator<Addressed> of(Splitting splitting, Input input) {
    return OperatorContext.runUnreported(context -> new Splitter(context, splitting, input));
  }

  private long pageSizeBytes() {
    return context.taskContext().taskMemoryManager().pageSizeBytes();
  }

  @Override
  public boolean hasNext() {
    if (!records.hasNext()) {
      // The last rows must be free to go before the next are read.
      records = Collections.emptyIterator();
      release();
      if (source.hasNext()) {
        records = recordsOf(read());
      }
    }
    return records.hasNext();
  }

  @Override
  public Addressed next() {
    return records.next();
  }

  private PartitionedRows read() {
    PartitionedRows held = new PartitionedRows(layout, partitionOf, splitting.partitions());
    isAskedForMemory = false;
    do {
      ColumnarBatch batch = held.add(cutter.cut(source, MOST_ROWS_UNCHARGED));
      long bytes = RowSizes.of(layout, batch);
      bytesAsRows += bytes;
      splitting.metrics().dataSize().add(bytes);
      if (splitting.wantsChecksum()) {
        splitting.checksum().add(RowHashes.sumOf(layout, batch));
      }
    } while (charge(2 * held.bytes()) && held.bytes() < maxBytesHeld && source.hasNext());
    return held;
  }

  /** For the rows and their chunks. Returns whether more may be read. */
  private boolean charge(long bytes) {
    acquireMemory(Math.max(0, bytes - getUsed()));
    return bytes < FEWEST_BYTES_HELD || (getUsed() >= bytes && !isAskedForMemory);
  }

  private Iterator<Addressed> recordsOf(PartitionedRows held) {
    boolean isSmallTask = bytesAsRows <= splitting.maxTaskBytesAsRows() && !source.hasNext();
    int chunkRows = (int) ((double) LARGEST_CHUNK_BYTES / held.bytes() * held.rows());
    List<PartitionedRows.Share> asRows = new ArrayList<>();
    List<PartitionedRows.Share> asChunks = new ArrayList<>();
    for (PartitionedRows.Share share : held.shares()) {
      if (isSmallTask || Math.min(chunkRows, share.rows().count()) < splitting.minChunkRows()) {
        asRows.add(share);
      } else {
        asChunks.addAll(share.cut(chunkRows));
      }
    }
    return Iterators.concat(chunksOf(asChunks), Iterators.flatMap(asRows.iterator(), this::rowsOf));
  }

  private Iterator<Addressed> rowsOf(PartitionedRows.Share share) {
    return Iterators.map(
        Iterators.upTo(share.rows().count()),
        row -> new Addressed(share.partition(), toUnsafe.get().apply(share.rows().row(row))));
  }

  private Iterator<Addressed> chunksOf(List<PartitionedRows.Share> shares) {
    if (shares.isEmpty()) {
      return Collections.emptyIterator();
    }
    List<Selection> rows = shares.stream().map(PartitionedRows.Share::rows).toList();
    ExchangeMetrics metrics = splitting.metrics();
    metrics.chunksWritten().add(rows.size());
    // Spark counts each chunk as one.
    metrics.recordsWritten().add(rows.stream().mapToLong(each -> each.count() - 1L).sum());
    if (saved == null) {
      saved = new SavedBytes(rows, toUnsafe.get());
      TaskContext task = context.taskContext();
      task.addTaskCompletionListener(
          (TaskCompletionListener) unused -> metrics.bytesSaved().add(saved.of(task, bytesAsRows)));
    }
    Iterator<UnsafeRow> chunks = writer.write(rows);
    Iterator<Integer> partitions =
        shares.stream().map(PartitionedRows.Share::partition).toList().iterator();
    return Iterators.map(chunks, chunk -> new Addressed(partitions.next(), chunk));
  }

  /** Only the shuffle's writer can take the rows, so they stay, uncharged, until it next asks. */
  @Override
  public long spill(long wanted, MemoryConsumer trigger) {
    isAskedForMemory = true;
    return trigger == this ? 0 : release();
  }

  private long release() {
    long freed = getUsed();
    freeMemory(freed);
    return freed;
  }
}
