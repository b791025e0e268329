package io.bowstring.carry;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * The batches that Spark's operators read: the columns that they need, and each row's number. It
 * frees each of its source's batches.
 */
public final class NumberedBatches implements Iterator<ColumnarBatch> {
  /** Spark makes a partition's iterators from the bottom up, on one thread, before any is read. */
  private static final ThreadLocal<NumberedBatches> LATEST = new ThreadLocal<>();

  private final Iterator<ColumnarBatch> source;
  private final int[] needed;
  private OnHeapColumnVector numbers = new OnHeapColumnVector(0, DataTypes.IntegerType);
  private Runnable beforeAdvance;
  private ColumnarBatch current;

  /** The operator above must then {@link #claim} it. */
  public NumberedBatches(Iterator<ColumnarBatch> source, int[] needed) {
    this.source = source;
    this.needed = needed.clone();
    LATEST.set(this);
  }

  static NumberedBatches claim() {
    NumberedBatches latest =
        Objects.requireNonNull(LATEST.get(), "No batches lie beneath the rows");
    LATEST.remove();
    return latest;
  }

  /** By then, every row that came of the current batch has been handed on. */
  void beforeAdvance(Runnable action) {
    beforeAdvance = action;
  }

  ColumnarBatch current() {
    return current;
  }

  void release() {
    if (current != null) {
      current.closeIfFreeable();
      current = null;
    }
  }

  @Override
  public boolean hasNext() {
    beforeAdvance.run();
    release();
    return source.hasNext();
  }

  @Override
  public ColumnarBatch next() {
    current = source.next();
    if (numbers.getElementsAppended() < current.numRows()) {
      numbers = new OnHeapColumnVector(current.numRows(), DataTypes.IntegerType);
      IntStream.range(0, current.numRows()).forEach(numbers::appendInt);
    }
    ColumnVector[] columns = new ColumnVector[needed.length + 1];
    Arrays.setAll(columns, i -> i < needed.length ? current.column(needed[i]) : numbers);
    return new BorrowedBatch(columns, current.numRows());
  }
}
