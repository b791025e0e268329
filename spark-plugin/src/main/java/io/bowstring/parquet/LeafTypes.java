package io.bowstring.parquet;

import io.bowstring.vector.Layout;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * The pairs of a Parquet type and a Spark type that are known to decode as in Spark. Dates are
 * taken only if they need no change of calendar, and 96-bit timestamps if they need none of zone.
 */
record LeafTypes(boolean takesDates, boolean takesInt96) {
  private static final int INT96_BYTES = 12;

  Values valuesFor(PrimitiveType stored, Layout wanted) {
    LogicalTypeAnnotation label = stored.getLogicalTypeAnnotation();
    DataType type = wanted.type();
    Values values =
        label instanceof DecimalLogicalTypeAnnotation decimal
            ? decimals(stored, decimal, wanted)
            : switch (stored.getPrimitiveTypeName()) {
              case BOOLEAN -> type instanceof BooleanType ? copied(wanted, 1) : null;
              case FLOAT -> type instanceof FloatType ? copied(wanted, Float.BYTES) : null;
              case DOUBLE -> type instanceof DoubleType ? copied(wanted, Double.BYTES) : null;
              case INT32 -> ofInts(label, wanted);
              case INT64 -> ofLongs(label, wanted);
              case INT96 ->
                  type instanceof TimestampType && takesInt96
                      ? new FixedValues(wanted, INT96_BYTES, LeafTypes::fromJulianDays)
                      : null;
              case BINARY ->
                  type instanceof StringType || type instanceof BinaryType
                      ? new BytesValues(-1)
                      : null;
              case FIXED_LEN_BYTE_ARRAY ->
                  type instanceof BinaryType && stored.getTypeLength() > 0
                      ? new BytesValues(stored.getTypeLength())
                      : null;
            };
    if (values == null) {
      throw new Undecodable(stored + " read as " + type.simpleString());
    }
    return values;
  }

  private static Values copied(Layout wanted, int width) {
    return new FixedValues(
        wanted,
        width,
        (source, from, target, at, count) ->
            System.arraycopy(source, from, target, at, count * width));
  }

  private Values ofInts(LogicalTypeAnnotation label, Layout wanted) {
    DataType type = wanted.type();
    if (LogicalTypeAnnotation.dateType().equals(label)) {
      return type instanceof DateType && takesDates ? copied(wanted, Integer.BYTES) : null;
    } else if (LogicalTypeAnnotation.intType(Integer.SIZE, false).equals(label)) {
      return type instanceof LongType ? ofEachInt(wanted, 0xFFFFFFFFL) : null;
    } else if (label != null && !(label instanceof IntLogicalTypeAnnotation)) {
      return null;
    } else if (type instanceof IntegerType || type instanceof YearMonthIntervalType) {
      return copied(wanted, Integer.BYTES);
    }
    return type instanceof ByteType || type instanceof ShortType ? ofEachInt(wanted, -1) : null;
  }

  private static Values ofEachInt(Layout wanted, long mask) {
    long width = wanted.kind().width();
    return new FixedValues(
        wanted,
        Integer.BYTES,
        (source, from, target, at, count) -> {
          for (int i = 0; i < count; i++) {
            Bytes.putLong(target, at + i * width, Bytes.getInt(source, from + 4L * i) & mask);
          }
        });
  }

  private Values ofLongs(LogicalTypeAnnotation label, Layout wanted) {
    DataType type = wanted.type();
    if (label instanceof TimestampLogicalTypeAnnotation stamp) {
      boolean fits =
          stamp.isAdjustedToUTC()
              ? type instanceof TimestampType && takesDates
              : type instanceof TimestampNTZType;
      return switch (stamp.getUnit()) {
        case MICROS -> fits ? copied(wanted, Long.BYTES) : null;
        case MILLIS -> fits ? new FixedValues(wanted, Long.BYTES, LeafTypes::fromMillis) : null;
        case NANOS -> null;
      };
    }
    if (LogicalTypeAnnotation.intType(Long.SIZE, false).equals(label)) {
      return type.equals(new DecimalType(20, 0))
          ? new FixedValues(wanted, Long.BYTES, LeafTypes::fromUnsigned)
          : null;
    }
    boolean isSigned =
        label == null || LogicalTypeAnnotation.intType(Long.SIZE, true).equals(label);
    return isSigned && (type instanceof LongType || type instanceof DayTimeIntervalType)
        ? copied(wanted, Long.BYTES)
        : null;
  }

  private static void fromUnsigned(byte[] source, int from, byte[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      putDecimal(target, at + 16L * i, 0, Bytes.getLong(source, from + 8L * i));
    }
  }

  private static void fromMillis(byte[] source, int from, byte[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      long millis = Bytes.getLong(source, from + 8L * i);
      Bytes.putLong(target, at + 8L * i, DateTimeUtils.millisToMicros(millis));
    }
  }

  private static void fromJulianDays(byte[] source, int from, byte[] target, int at, int count) {
    for (int i = 0; i < count; i++) {
      long value = from + (long) INT96_BYTES * i;
      int day = Bytes.getInt(source, value + Long.BYTES);
      Bytes.putLong(
          target, at + 8L * i, DateTimeUtils.fromJulianDay(day, Bytes.getLong(source, value)));
    }
  }

  private static Values decimals(
      PrimitiveType stored, DecimalLogicalTypeAnnotation label, Layout wanted) {
    if (!(wanted.type() instanceof DecimalType type)
        || type.precision() != label.getPrecision()
        || type.scale() != label.getScale()) {
      return null;
    }
    boolean fitsInt = type.precision() <= Decimal.MAX_INT_DIGITS();
    boolean fitsLong = type.precision() <= Decimal.MAX_LONG_DIGITS();
    int length = stored.getTypeLength();
    return switch (stored.getPrimitiveTypeName()) {
      case INT32 -> fitsInt ? widened(wanted, Integer.BYTES) : null;
      case INT64 -> fitsLong && !fitsInt ? widened(wanted, Long.BYTES) : null;
      case FIXED_LEN_BYTE_ARRAY ->
          length > 0 && length <= (fitsLong ? Long.BYTES : 2 * Long.BYTES)
              ? new FixedValues(wanted, length, bigEndian(length))
              : null;
      default -> null;
    };
  }

  private static Values widened(Layout wanted, int width) {
    int unused = Long.SIZE - Byte.SIZE * width;
    return new FixedValues(
        wanted,
        width,
        (source, from, target, at, count) -> {
          for (int i = 0; i < count; i++) {
            long value = Bytes.getLong(source, from + (long) width * i) << unused >> unused;
            putDecimal(target, at + 16L * i, value >> 63, value);
          }
        });
  }

  private static FixedValues.Converter bigEndian(int length) {
    int unused = Byte.SIZE * (-length & 7);
    return (source, from, target, at, count) -> {
      for (int i = 0; i < count; i++) {
        long value = from + (long) length * i;
        long first = Long.reverseBytes(Bytes.getLong(source, value)) >> unused;
        if (length <= Long.BYTES) {
          putDecimal(target, at + 16L * i, first >> 63, first);
        } else {
          long last = Long.reverseBytes(Bytes.getLong(source, value + length - Long.BYTES));
          putDecimal(target, at + 16L * i, first, last);
        }
      }
    };
  }

  private static void putDecimal(byte[] target, long at, long high, long low) {
    Bytes.putLong(target, at, low);
    Bytes.putLong(target, at + Long.BYTES, high);
  }
}
