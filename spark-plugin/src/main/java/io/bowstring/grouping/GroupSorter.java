package io.bowstring.grouping;

import io.bowstring.input.InputCursor;
import io.bowstring.retention.SegmentCutter;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Selection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.commons.io.IOUtils;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Holds one partition's rows, charged to Spark's memory manager, and gives them back by key. It can
 * spill at any time, also while it is read. Its task closes it.
 *
 * <p>The manager holds its own lock when it asks for a spill, so it is never called under this one.
 */
final class GroupSorter extends MemoryConsumer {
  /** Less is kept even if the manager grants nothing, so that runs do not become countless. */
  private static final long SMALLEST_RUN_BYTES = 2 << 20;

  /** Rows are charged only once they are hashed, and a narrow row's key far outweighs it. */
  private static final int MOST_ROWS_UNCHARGED = 8192;

  private static final int FEWEST_ROWS_COPIED = 128;

  private record Numbered(SortedRun run, int number) {}

  private final OperatorContext context;
  private final HashGrouping grouping;
  private final Layout layout;
  private final Function<InternalRow, UnsafeRow> keyOf;
  private final Comparator<InternalRow> ordering;
  private final List<SortedRun> runs = new ArrayList<>();

  /** Among equal keys the earlier run comes first, which keeps rows in their order of arrival. */
  private final PriorityQueue<Numbered> merge;

  private final SegmentCutter cutter;
  private HashedRows hashed;
  private long residentBytes;
  private long peakBytes;

  GroupSorter(OperatorContext context, HashGrouping grouping) {
    super(context.taskContext().taskMemoryManager(), MemoryMode.ON_HEAP);
    this.context = context;
    this.grouping = grouping;
    layout = grouping.keys().layout();
    keyOf = grouping.keys().newProjection();
    ordering = grouping.keys().newOrdering();
    merge =
        new PriorityQueue<>(
            Comparator.<Numbered, InternalRow>comparing(each -> each.run().key(), ordering)
                .thenComparingInt(Numbered::number));
    cutter = new SegmentCutter(layout, context.allocator());
    context.onClose(this::close);
  }

  void addAll(InputCursor rows) {
    int step = Math.min(MOST_ROWS_UNCHARGED, grouping.maxRowsInMemory());
    try (SegmentCutter incoming = new SegmentCutter(layout, context.allocator())) {
      while (rows.hasNext()) {
        boolean isFull = add(incoming.cut(rows, step));
        if (isFull || !charge()) {
          spillAll();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot spill the rows of groups", e);
    }
    startMerge();
  }

  private synchronized boolean add(long[] packed) {
    if (hashed == null) {
      hashed = new HashedRows(layout, keyOf, grouping.keys());
    }
    hashed.add(packed);
    residentBytes = hashed.bytes();
    peakBytes = Math.max(peakBytes, residentBytes);
    return hashed.rows() >= grouping.maxRowsInMemory();
  }

  private synchronized long residentBytes() {
    return residentBytes;
  }

  /** Whether the rows may stay in memory. */
  private boolean charge() {
    acquireMemory(Math.max(0, residentBytes() - getUsed()));
    // The manager may have had them spilled meanwhile.
    long resident = residentBytes();
    freeMemory(Math.max(0, getUsed() - resident));
    return getUsed() >= resident || resident < SMALLEST_RUN_BYTES;
  }

  private void sortHashedRows() {
    if (hashed != null) {
      long start = System.nanoTime();
      runs.add(new SortedRun(hashed.sort(ordering), block -> SortedBlock.of(block, layout, keyOf)));
      hashed = null;
      grouping.sortTime().add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
  }

  private synchronized void startMerge() {
    sortHashedRows();
    for (SortedRun run : runs) {
      merge.add(new Numbered(run, merge.size()));
    }
  }

  /** The key of the next row, or null at the end. */
  synchronized UnsafeRow key() {
    return merge.isEmpty() ? null : merge.peek().run().key();
  }

  /**
   * Shows {@code reader} rows of the next key, and passes as many as it returns. It must not ask
   * for memory. Returns those rows.
   */
  synchronized Selection read(ToIntFunction<Selection> reader) {
    SortedRun run = merge.element().run();
    Selection rows = run.peek();
    int taken = reader.applyAsInt(rows);
    if (taken < rows.count()) {
      run.advance(taken);
    } else {
      Numbered first = merge.remove();
      run.advance(taken);
      if (run.hasRows()) {
        merge.add(first);
      }
    }
    return rows.slice(0, taken);
  }

  /**
   * For a reader that takes a row at a time: the first of {@code rows}, copied together if they are
   * many, since it would wait for memory at each.
   */
  synchronized Selection together(Selection rows) {
    return rows.count() < FEWEST_ROWS_COPIED ? rows : Selection.whole(layout, cutter.cut(rows));
  }

  @Override
  public long spill(long wanted, MemoryConsumer trigger) throws IOException {
    return trigger == this && residentBytes() < SMALLEST_RUN_BYTES ? 0 : spillAll();
  }

  private long spillAll() throws IOException {
    synchronized (this) {
      sortHashedRows();
      if (!runs.isEmpty() && runs.get(runs.size() - 1).isInMemory()) {
        TaskMetrics metrics = context.taskContext().taskMetrics();
        metrics.incDiskBytesSpilled(runs.get(runs.size() - 1).spill(cutter));
        metrics.incMemoryBytesSpilled(residentBytes);
        grouping.spillSize().add(residentBytes);
      }
      residentBytes = 0;
    }
    long freed = getUsed();
    freeMemory(freed);
    return freed;
  }

  private void close() {
    synchronized (this) {
      cutter.close();
      hashed = null;
      merge.clear();
      runs.forEach(IOUtils::closeQuietly);
      runs.clear();
      grouping.peakMemory().add(peakBytes);
      context.taskContext().taskMetrics().incPeakExecutionMemory(peakBytes);
    }
    freeMemory(getUsed());
  }
}
