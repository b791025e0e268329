package io.bowstring.carry;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.BatchFormat;
import io.bowstring.encode.BatchLimits;
import io.bowstring.input.Input;
import io.bowstring.input.ValueHandoff;
import io.bowstring.retention.RetainedColumns;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.ForeignArrow;
import io.bowstring.vector.Layout;
import io.bowstring.vector.SlicedVector;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Joins each row that Spark's operators give to the columns of the row that it came from. */
final class CarriedBatches implements Iterator<ColumnarBatch> {
  private static final BatchLimits LIMITS = new BatchLimits(16 * 1024, 2 << 20);

  private final Carrying carrying;
  private final NumberedBatches source;
  private final Iterator<InternalRow> rows;
  private final ValueHandoff handoff;
  private final IntPredicate admits = this::admit;
  private final Layout computedLayout;
  private final BatchEncoder computed;
  private final List<ForeignArrow> adapters;
  private final RetainedColumns gathered;

  /** The rows of the source's current batch that are not yet gathered. */
  private final int[] numbers = new int[LIMITS.maxRows()];

  private int count;

  /** Whether the source has left the batch from which the computed rows came. */
  private boolean hasAdvanced;

  private InternalRow pending;
  private boolean isAtEnd;
  private Exception failure;
  private Iterator<ColumnarBatch> ready = Collections.emptyIterator();

  CarriedBatches(OperatorContext context, Carrying carrying, NumberedBatches source, Input input) {
    this.carrying = carrying;
    this.source = source;
    rows = input.rows();
    handoff = input instanceof Input.Generated generated ? generated.handoff() : new ValueHandoff();
    context.onClose(source::release);
    computedLayout = Layout.of(carrying.computed());
    computed = new BatchEncoder(BatchFormat.internal(computedLayout), LIMITS, context.allocator());
    context.onClose(computed::close);
    Layout carried = Layout.of(carrying.carried());
    adapters = carried.children().stream().map(ForeignArrow::new).toList();
    gathered = new RetainedColumns(context, carried, RetainedColumns.Chunks.SMALL);
    source.beforeAdvance(this::gather);
  }

  @Override
  public boolean hasNext() {
    while (!ready.hasNext() && !isAtEnd) {
      computed.reset();
      hasAdvanced = false;
      readRows();
      ready = computed.rows() == 0 ? Collections.emptyIterator() : join();
    }
    if (!ready.hasNext() && failure != null) {
      ExceptionUtils.rethrow(failure);
    }
    return ready.hasNext();
  }

  @Override
  public ColumnarBatch next() {
    return ready.next();
  }

  /** Reads those of one source batch. It stops at its last, while that can still be handed on. */
  private void readRows() {
    int numberAt = computedLayout.children().size();
    while (!computed.isFull() && (pending != null || advance()) && hasRoom()) {
      int number = pending.getInt(numberAt);
      computed.append(pending, null);
      pending = null;
      numbers[count++] = number;
      if (count > 1 && number == source.current().numRows() - 1 && number != numbers[count - 2]) {
        return;
      }
    }
  }

  private boolean hasRoom() {
    return !hasAdvanced && !computed.isFull();
  }

  /** A batch's last row must come as a row, which makes the generated code pause. */
  private boolean admit(int number) {
    if (!hasRoom() || number == source.current().numRows() - 1) {
      return false;
    }
    numbers[count++] = number;
    return true;
  }

  private boolean advance() {
    try {
      pending = handoff.writeUntilRow(rows, computed, admits) ? rows.next() : null;
    } catch (Exception e) {
      if (count != computed.rows() && !hasAdvanced) {
        // Rows are lost, since it is their gathering that failed.
        return ExceptionUtils.<Boolean>rethrow(e);
      }
      // As in Spark, it fails only a query that reads this far.
      failure = e;
    }
    isAtEnd = pending == null;
    return !isAtEnd;
  }

  private ColumnVector[] carriedColumns() {
    ColumnVector[] columns = new ColumnVector[adapters.size()];
    Arrays.setAll(
        columns, i -> adapters.get(i).adapt(source.current().column(carrying.sourceOrdinals()[i])));
    return columns;
  }

  private void gather() {
    if (count > 0) {
      int rowsLeft = count;
      count = 0;
      gathered.add(carriedColumns(), numbers, rowsLeft);
      hasAdvanced = true;
    }
  }

  private Iterator<ColumnarBatch> join() {
    ColumnarBatch results = ArrowView.batch(computedLayout, computed.finish());
    if (count == 0 || !IntStream.range(0, count).allMatch(i -> numbers[i] == numbers[0] + i)) {
      gather();
      return gathered.join(results, this::inOrder);
    }
    ColumnVector[] columns = Arrays.copyOf(carriedColumns(), adapters.size() + results.numCols());
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          i < adapters.size()
              ? SlicedVector.slice(columns[i], numbers[0], count, source.current().numRows())
              : results.column(i - adapters.size());
    }
    count = 0;
    return List.of(inOrder(columns, results.numRows())).iterator();
  }

  private ColumnarBatch inOrder(ColumnVector[] columns, int length) {
    ColumnVector[] output = new ColumnVector[carrying.order().length];
    Arrays.setAll(output, i -> columns[carrying.order()[i]]);
    return new BorrowedBatch(output, length);
  }
}
