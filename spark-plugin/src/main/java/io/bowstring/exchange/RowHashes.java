package io.bowstring.exchange;

import io.bowstring.vector.ArrowView;
import io.bowstring.vector.BytesView;
import io.bowstring.vector.DecimalView;
import io.bowstring.vector.FixedWidthView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.ListView;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;

/**
 * A checksum of rows that depends neither on their order nor on where batches end. By it Spark
 * learns that a task, run again, has given other rows.
 */
final class RowHashes {
  private static final long NULL = 0x9E3779B97F4A7C15L;

  private RowHashes() {}

  static long sumOf(Layout layout, ColumnarBatch batch) {
    return Arrays.stream(ofStructs(layout, batch::column, batch.numRows())).sum();
  }

  /** One step of a hash that depends on the order of its values. */
  private static long mix(long hash, long value) {
    long mixed = (hash + value + NULL) * 0xC2B2AE3D27D4EB4FL;
    return mixed ^ mixed >>> 29;
  }

  private static long[] ofStructs(Layout layout, IntFunction<ColumnVector> fields, int length) {
    long[] hashes = new long[length];
    for (int i = 0; i < layout.children().size(); i++) {
      long[] values = of(layout.child(i), (ArrowView) fields.apply(i));
      for (int row = 0; row < length; row++) {
        hashes[row] = mix(hashes[row], values[row]);
      }
    }
    for (int row = 0; row < length; row++) {
      hashes[row] = XXH64.hashLong(hashes[row], 0);
    }
    return hashes;
  }

  private static long[] of(Layout layout, ArrowView array) {
    long[] hashes =
        switch (layout.kind()) {
          case STRUCT, VARIANT -> ofStructs(layout, array::getChild, array.length());
          case ARRAY, MAP -> ofLists(layout, (ListView) array);
          case STRING, BINARY -> ofBytes((BytesView) array);
          case BOOLEAN -> ofBooleans(array);
          case NULL -> new long[array.length()];
          case DECIMAL -> ofDecimals((DecimalView) array);
          default -> ofSlots((FixedWidthView) array, layout.kind().width());
        };
    if (array.validityAddress() != 0) {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = array.isNullAt(row) ? NULL : hashes[row];
      }
    }
    return hashes;
  }

  private static long[] ofLists(Layout layout, ListView lists) {
    long[] elements = of(layout.child(0), lists.elements());
    long[] hashes = new long[lists.length()];
    for (int row = 0, at = 0; row < hashes.length; row++) {
      for (long end = lists.offset(row + 1); at < end; at++) {
        hashes[row] = mix(hashes[row], elements[at]);
      }
    }
    return hashes;
  }

  private static long[] ofBytes(BytesView array) {
    long[] hashes = new long[array.length()];
    for (int row = 0; row < hashes.length; row++) {
      long start = array.offset(row);
      hashes[row] =
          XXH64.hashUnsafeBytes(
              array.base(), array.bytesAddress() + start, array.lengthFrom(start, row), 0);
    }
    return hashes;
  }

  private static long[] ofBooleans(ArrowView array) {
    long[] hashes = new long[array.length()];
    Arrays.setAll(hashes, row -> array.getBoolean(row) ? 1 : 0);
    return hashes;
  }

  private static long[] ofDecimals(DecimalView array) {
    long[] hashes = new long[array.length()];
    for (int row = 0; row < hashes.length; row++) {
      long slot = array.valuesAddress() + 16L * row;
      hashes[row] =
          mix(Platform.getLong(array.base(), slot + 8) << 1, 0)
              + Platform.getLong(array.base(), slot);
    }
    return hashes;
  }

  private static long[] ofSlots(FixedWidthView array, int width) {
    long[] hashes = new long[array.length()];
    for (int row = 0; row < hashes.length; row++) {
      hashes[row] =
          switch (width) {
            case Long.BYTES -> array.getLong(row);
            case Integer.BYTES -> array.getInt(row);
            case Short.BYTES -> array.getShort(row);
            default -> array.getByte(row);
          };
    }
    return hashes;
  }
}
