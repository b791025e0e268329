package io.bowstring.operator.scalar;

import io.bowstring.catalyst.Iterators;
import io.bowstring.encode.BatchLimits;
import io.bowstring.input.ColumnarCursor;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.InputProjection;
import io.bowstring.input.SingleStream;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.SlicedVector;
import java.util.Iterator;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * The batches that Spark gives scalar functions. Since 4.2 they are those of a columnar child, as
 * they come. If that child is itself a scalar operator, it has refilled them to the row limit,
 * unless it could stay in Arrow.
 */
final class ScalarBatching {
  /** A batch that Spark's operator would have refilled. */
  private static final class Refilled extends ColumnarBatch {
    Refilled(ColumnVector[] columns, int rows) {
      super(columns, rows);
    }
  }

  private final BatchLimits configured = BatchLimits.of(SQLConf.get());
  private final boolean sourceBatches;
  private final boolean readsFiles;
  private final Input input;
  private ColumnarBatch first;
  private boolean staysInArrow;

  ScalarBatching(Input input, SourceBatches source) {
    sourceBatches = source != SourceBatches.REFILLED;
    readsFiles = source == SourceBatches.OF_FILES;
    if (sourceBatches && input instanceof Input.Columns columns && columns.batches().hasNext()) {
      first = columns.batches().next();
      this.input = new Input.Columns(Iterators.prepend(first, columns.batches()));
    } else {
      this.input = input;
    }
  }

  private boolean takesBatchesAsTheyCome() {
    return first != null && !(first instanceof Refilled);
  }

  /** Whether the batches are Arrow in Spark too, and so already lie decoded in memory. */
  boolean isArrow() {
    ColumnVector column =
        !readsFiles && takesBatchesAsTheyCome() && first.numCols() > 0 ? first.column(0) : null;
    return column instanceof ArrowColumnVector
        || column instanceof ArrowView
        || column instanceof SlicedVector;
  }

  BatchLimits limits() {
    if (takesBatchesAsTheyCome()) {
      return BatchLimits.NONE;
    }
    return sourceBatches ? new BatchLimits(configured.maxRows(), Long.MAX_VALUE) : configured;
  }

  Iterator<InputCursor> parts(
      OperatorContext context, InputProjection arguments, InputListener kept) {
    staysInArrow = isArrow() && arguments.isPlainColumns();
    InputCursor cursor = arguments.cursor(context, input, kept);
    if (!takesBatchesAsTheyCome()) {
      return SingleStream.whole(cursor);
    }
    return ((ColumnarCursor) cursor).sourceBatches();
  }

  ColumnarBatch output(ColumnVector[] columns, int rows) {
    return staysInArrow ? new ColumnarBatch(columns, rows) : new Refilled(columns, rows);
  }
}
