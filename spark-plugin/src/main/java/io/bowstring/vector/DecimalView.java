package io.bowstring.vector;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.Platform;

/** 128-bit decimals. As in Spark's rows, a value with too many digits for the type is null. */
public final class DecimalView extends ArrowView {
  private static final List<BigInteger> LIMITS =
      IntStream.rangeClosed(0, DecimalType.MAX_PRECISION()).mapToObj(BigInteger.TEN::pow).toList();

  private final long values;
  private final long limitHigh;
  private final long limitLow;
  private Boolean allFit;

  DecimalView(Layout layout, ArrowData data) {
    super(layout, data);
    values = data.buffers().get(1).requireBytes(16L * length(), "value");
    BigInteger limit = LIMITS.get(((DecimalType) layout.type()).precision());
    limitHigh = limit.shiftRight(Long.SIZE).longValue();
    limitLow = limit.longValue();
  }

  public long valuesAddress() {
    return values;
  }

  private long low(int rowId) {
    return Platform.getLong(base, values + 16L * rowId);
  }

  private long high(int rowId) {
    return Platform.getLong(base, values + 16L * rowId + 8);
  }

  private boolean overflows(int rowId) {
    long low = low(rowId);
    long high = high(rowId);
    if (limitHigh == 0 && limitLow > 0) {
      return high != low >> 63 || low >= limitLow || low <= -limitLow;
    }
    if (high < 0) {
      high = low == 0 ? -high : ~high;
      low = -low;
    }
    return high == limitHigh
        ? Long.compareUnsigned(low, limitLow) >= 0
        : Long.compareUnsigned(high, limitHigh) > 0;
  }

  @Override
  public boolean isNullAt(int rowId) {
    return super.isNullAt(rowId) || overflows(rowId);
  }

  /** Whether no slot has too many digits, so that the bitmap alone says what is null. */
  public boolean allFit() {
    if (allFit == null) {
      allFit =
          (limitHigh == 0 && limitLow > 0)
              ? allFitInLongs()
              : IntStream.range(0, length()).noneMatch(this::overflows);
    }
    return allFit;
  }

  private boolean allFitInLongs() {
    long most = limitLow - 1;
    long strayBits = 0;
    long signs = 0;
    for (int row = 0; row < length(); row++) {
      long low = low(row);
      strayBits |= high(row) ^ low >> 63;
      signs |= (most - low) | (most + low);
    }
    return strayBits == 0 && signs >= 0;
  }

  @Override
  public int numNulls() {
    return allFit()
        ? super.numNulls()
        : (int) IntStream.range(0, length()).filter(this::isNullAt).count();
  }

  @Override
  public Decimal getDecimal(int rowId, int precision, int scale) {
    if (isNullAt(rowId)) {
      return null;
    }
    long low = low(rowId);
    if (precision <= Decimal.MAX_LONG_DIGITS()) {
      return Decimal.createUnsafe(low, precision, scale);
    }
    long high = high(rowId);
    BigDecimal value =
        high == low >> 63
            ? BigDecimal.valueOf(low, scale)
            : new BigDecimal(
                new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()), scale);
    return Decimal.apply(value, precision, scale);
  }
}
