package io.bowstring.exchange;

import io.bowstring.vector.Layout;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/**
 * A chunk holds rows of one partition as columns, and travels among ordinary rows as if it were
 * one. It starts as no row can: with a first field that is null and yet has all bits set. Then come
 * the number of rows, and each array in Arrow's order: a byte that says whether a validity bitmap
 * follows, and its content. Integers and sizes are stored as their distance from the least, in as
 * few bytes as the greatest needs.
 */
final class ChunkFormat {
  static final long FIRST_FIELD = -1;

  /** A chunk ends with so many spare bytes, so that any integer can be read as a whole word. */
  static final int PADDING = Long.BYTES;

  private ChunkFormat() {}

  static boolean isChunk(UnsafeRow record) {
    return record.isNullAt(0) && record.getLong(0) == FIRST_FIELD;
  }

  /** Where the number of rows lies. */
  static int headerBytes(int fields) {
    return UnsafeRow.calculateBitSetWidthInBytes(fields) + Long.BYTES;
  }

  /** Whether the slots of such an array hold integers of at most 64 bits. */
  static boolean holdsIntegers(Layout layout) {
    return switch (layout.kind()) {
      case BYTE, SHORT, INT, LONG -> true;
      case DECIMAL -> ((DecimalType) layout.type()).precision() <= Decimal.MAX_LONG_DIGITS();
      default -> false;
    };
  }

  static long sum(int[] sizes) {
    long total = 0;
    for (int size : sizes) {
      total += size;
    }
    return total;
  }
}
