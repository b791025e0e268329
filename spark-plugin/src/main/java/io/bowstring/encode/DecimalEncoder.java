package io.bowstring.encode;

import io.bowstring.vector.DecimalView;
import io.bowstring.vector.Layout;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;

/** Widens decimals to Arrow's 128 bits. */
final class DecimalEncoder extends SlotEncoder {
  private final int precision;
  private final int scale;

  DecimalEncoder(Layout layout, BufferSet buffers) {
    super(layout, buffers);
    precision = ((DecimalType) layout.type()).precision();
    scale = ((DecimalType) layout.type()).scale();
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    append(source.getDecimal(ordinal, precision, scale));
  }

  void append(Decimal value) {
    if (value == null || !value.changePrecision(precision, scale)) {
      appendNulls(1);
    } else if (precision <= Decimal.MAX_LONG_DIGITS()) {
      put(addSlots(1), value.toUnscaledLong());
    } else {
      BigInteger unscaled = value.toJavaBigDecimal().unscaledValue();
      long slot = addSlots(1);
      put(slot, unscaled.longValue());
      if (unscaled.bitLength() >= Long.SIZE) {
        Platform.putLong(null, slot + 8, unscaled.shiftRight(Long.SIZE).longValue());
      }
    }
  }

  private static void put(long slot, long unscaled) {
    Platform.putLong(null, slot, unscaled);
    Platform.putLong(null, slot + 8, unscaled >> 63);
  }

  @Override
  void appendValues(ColumnVector vector, int from, int count) {
    if (vector instanceof DecimalView view) {
      copySlots(view.base(), view.valuesAddress() + 16L * from, count);
    } else if (!SparkVectors.isStock(vector) || precision > Decimal.MAX_LONG_DIGITS()) {
      appendThroughGetters(vector, from, count);
    } else if (precision > Decimal.MAX_INT_DIGITS()) {
      long target = addSlots(count);
      for (int i = 0; i < count; i++) {
        put(target + 16L * i, vector.getLong(from + i));
      }
    } else {
      long target = addSlots(count);
      for (int i = 0; i < count; i++) {
        put(target + 16L * i, vector.getInt(from + i));
      }
    }
  }

  @Override
  void gatherScattered(ColumnVector vector, RowNumbers rows) {
    if (vector instanceof DecimalView view) {
      gatherSlots(view, view.valuesAddress(), rows);
    } else {
      gatherThroughGetters(vector, rows);
    }
  }
}
