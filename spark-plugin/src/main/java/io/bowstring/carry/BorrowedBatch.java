package io.bowstring.carry;

import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A batch whose reader must not free its vectors. */
final class BorrowedBatch extends ColumnarBatch {
  BorrowedBatch(ColumnVector[] columns, int rows) {
    super(columns, rows);
  }

  @Override
  public void close() {}

  @Override
  public void closeIfFreeable() {}
}
