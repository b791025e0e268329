package io.bowstring.input;

import io.bowstring.vector.Selection;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Sees all columns of each row that a cursor sends, so that it can keep them. */
public interface InputListener {
  InputListener NONE =
      new InputListener() {
        @Override
        public void add(InternalRow row) {}

        @Override
        public void add(ColumnVector[] columns, int from, int count) {}

        @Override
        public void add(Selection rows) {}
      };

  void add(InternalRow row);

  void add(ColumnVector[] columns, int from, int count);

  default void add(Selection rows) {
    for (int i = 0; i < rows.count(); i++) {
      add(rows.row(i));
    }
  }

  /** Marks the end of a batch for Python, and returns the bytes kept for it. */
  default long endBatch() {
    return 0;
  }
}
