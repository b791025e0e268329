package io.bowstring.grouping;

import io.bowstring.vector.Layout;
import io.bowstring.vector.Segments;
import io.bowstring.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Rows in the order of their keys. Those of key {@code i} end at {@code ends[i]}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SortedBlock(Selection rows, List<UnsafeRow> keys, int[] ends) {
  /** The block of a segment whose rows are already in order. */
  static SortedBlock of(long[] packed, Layout layout, Function<InternalRow, UnsafeRow> keyOf) {
    Segments segments = new Segments(layout);
    ColumnarBatch batch = segments.add(packed);
    long[] ids = new long[batch.numRows()];
    int[] ends = new int[ids.length];
    List<UnsafeRow> keys = new ArrayList<>();
    for (int row = 0; row < ids.length; row++) {
      UnsafeRow key = keyOf.apply(batch.getRow(row));
      if (row == 0 || !key.equals(keys.get(keys.size() - 1))) {
        keys.add(key.copy());
      }
      ids[row] = Segments.id(0, row);
      ends[keys.size() - 1] = row + 1;
    }
    return new SortedBlock(new Selection(segments, ids, 0, ids.length), keys, ends);
  }
}
