package io.bowstring.exchange;

import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.ListView;
import io.bowstring.vector.OffsetsView;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The bytes that a batch would have as unsafe rows, by which adaptive execution picks joins. */
final class RowSizes {
  private static final int WIDE_DECIMAL_BYTES = 16;

  private RowSizes() {}

  static long of(Layout layout, ColumnarBatch batch) {
    return ofStructs(layout, batch::column, batch.numRows());
  }

  private static long ofStructs(Layout layout, IntFunction<ColumnVector> fields, long present) {
    int count = layout.children().size();
    long bytes = present * (UnsafeRow.calculateBitSetWidthInBytes(count) + 8L * count);
    for (int i = 0; i < count; i++) {
      // A struct keeps room for a wide decimal even where that is null.
      bytes +=
          isWideDecimal(layout.child(i))
              ? present * WIDE_DECIMAL_BYTES
              : beyondSlots(layout.child(i), (ArrowView) fields.apply(i));
    }
    return bytes;
  }

  private static boolean isWideDecimal(Layout layout) {
    return layout.kind() == Layout.Kind.DECIMAL && !ChunkFormat.holdsIntegers(layout);
  }

  private static long beyondSlots(Layout layout, ArrowView array) {
    return switch (layout.kind()) {
      case STRING, BINARY -> ofBytes((OffsetsView) array);
      case STRUCT -> ofStructs(layout, array::getChild, present(array));
      case ARRAY -> ofLists((ListView) array, layout.child(0), ((ListView) array).elements());
      case MAP -> ofMaps(layout.child(0), (ListView) array);
      case VARIANT -> ofVariants(array);
      case DECIMAL ->
          isWideDecimal(layout) ? ofWideDecimals((DecimalType) layout.type(), array) : 0;
      default -> 0;
    };
  }

  private static long present(ArrowView array) {
    return (long) array.length() - array.numNulls();
  }

  private static long words(long bytes) {
    return (bytes + 7) & -8L;
  }

  private static int sizeAt(OffsetsView array, int row) {
    return array.lengthFrom(array.offset(row), row);
  }

  private static long ofBytes(OffsetsView array) {
    long bytes = 0;
    long start = 0;
    for (int row = 1; row <= array.length(); row++) {
      long end = array.offset(row);
      bytes += words(end - start);
      start = end;
    }
    return bytes;
  }

  private static long ofLists(ListView lists, Layout layout, ColumnVector elements) {
    int width =
        switch (layout.kind()) {
          case BOOLEAN, NULL -> 1;
          case BYTE, SHORT, INT, FLOAT -> layout.kind().width();
          default -> Long.BYTES;
        };
    long bytes = beyondSlots(layout, (ArrowView) elements);
    for (int row = 0; row < lists.length(); row++) {
      if (!lists.isNullAt(row)) {
        int count = sizeAt(lists, row);
        bytes += UnsafeArrayData.calculateHeaderPortionInBytes(count) + words((long) count * width);
      }
    }
    return bytes;
  }

  private static long ofMaps(Layout entry, ListView maps) {
    return Long.BYTES * present(maps)
        + ofLists(maps, entry.child(0), maps.elements().getChild(0))
        + ofLists(maps, entry.child(1), maps.elements().getChild(1));
  }

  private static long ofVariants(ArrowView variants) {
    long bytes = 0;
    for (int row = 0; row < variants.length(); row++) {
      long value = sizeAt((OffsetsView) variants.getChild(0), row);
      long metadata = sizeAt((OffsetsView) variants.getChild(1), row);
      bytes += variants.isNullAt(row) ? 0 : words(Integer.BYTES + value + metadata);
    }
    return bytes;
  }

  private static long ofWideDecimals(DecimalType type, ArrowView array) {
    long bytes = 0;
    for (int row = 0; row < array.length(); row++) {
      Decimal value = array.getDecimal(row, type.precision(), type.scale());
      bytes +=
          value == null ? 0 : words(value.toJavaBigDecimal().unscaledValue().bitLength() / 8 + 1L);
    }
    return bytes;
  }
}
