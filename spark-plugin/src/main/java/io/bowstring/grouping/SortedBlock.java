package io.bowstring.grouping;

import io.bowstring.vector.Layout;
import io.bowstring.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Rows in the order of their keys. Those of key {@code i} end at {@code ends[i]}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SortedBlock(Selection rows, List<UnsafeRow> keys, int[] ends) {
  /** The block of a segment whose rows are already in order. */
  static SortedBlock of(long[] packed, Layout layout, Function<InternalRow, UnsafeRow> keyOf) {
    Selection rows = Selection.whole(layout, packed);
    int[] ends = new int[rows.count()];
    List<UnsafeRow> keys = new ArrayList<>();
    for (int row = 0; row < ends.length; row++) {
      UnsafeRow key = keyOf.apply(rows.row(row));
      if (row == 0 || !key.equals(keys.get(keys.size() - 1))) {
        keys.add(key.copy());
      }
      ends[keys.size() - 1] = row + 1;
    }
    return new SortedBlock(rows, keys, ends);
  }
}
