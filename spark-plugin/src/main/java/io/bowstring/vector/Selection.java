package io.bowstring.vector;

import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The rows of {@code segments} that {@code count} of the {@code ids} name, from {@code from} on.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Selection(Segments segments, long[] ids, int from, int count) {
  /** All rows of a batch in the form of {@link PackedArrays}. */
  public static Selection whole(Layout layout, long[] block) {
    Segments segments = new Segments(layout);
    long[] ids = new long[segments.add(block).numRows()];
    Arrays.setAll(ids, row -> Segments.id(0, row));
    return new Selection(segments, ids, 0, ids.length);
  }

  public Selection slice(int start, int rows) {
    Objects.checkFromIndexSize(start, rows, count);
    return new Selection(segments, ids, from + start, rows);
  }

  public Selection after(int rows) {
    return slice(rows, count - rows);
  }

  public ArraySource column(int ordinal) {
    return new GatheredArray(segments.column(ordinal), ids, null, from, from + count, count);
  }

  /** Valid until another is asked for. */
  public InternalRow row(int index) {
    return segments.row(ids[from + index]);
  }
}
