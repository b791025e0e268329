package io.bowstring.pickle;

import io.bowstring.pickle.ParsedPickle.Kind;
import io.bowstring.vector.Layout;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads pickled results straight into vectors, where every value already has the declared type. Any
 * coercion is left to Spark's own conversion.
 */
public final class ResultReader {
  private interface ValueReader {
    /** Appends an entry that is not {@code None}, or returns false. */
    boolean append(int entry, WritableColumnVector target);
  }

  private static final int FIRST_CAPACITY = 16;

  private final ParsedPickle pickle = new ParsedPickle();
  private final WritableColumnVector[] columns;
  private final ValueReader[] readers;

  /** Python sends a tuple for each row, or the bare result if there is one column. */
  public ResultReader(StructType schema) {
    List<Layout> layouts = Layout.of(schema).children();
    readers = layouts.stream().map(this::nullable).toArray(ValueReader[]::new);
    columns = OnHeapColumnVector.allocateColumns(FIRST_CAPACITY, schema);
  }

  /** Whether such results can ever be read. */
  public static boolean reads(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).allMatch(field -> reads(field.dataType()));
    } else if (type instanceof ArrayType array) {
      return reads(array.elementType());
    } else if (type instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS();
    }
    return type instanceof NumericType
        || List.of(
                DataTypes.BooleanType,
                DataTypes.StringType,
                DataTypes.BinaryType,
                DataTypes.DateType,
                DataTypes.TimestampType,
                DataTypes.TimestampNTZType)
            .contains(type);
  }

  /** The results in a pickled list, which are valid until the next is read. */
  public Optional<ColumnarBatch> read(byte[] bytes) {
    int rows = pickle.parse(bytes);
    if (rows < 0 || pickle.kind(rows) != Kind.LIST) {
      return Optional.empty();
    }
    for (int column = 0; column < columns.length; column++) {
      if (!readColumn(rows, column)) {
        return Optional.empty();
      }
    }
    return Optional.of(new ColumnarBatch(columns.clone(), pickle.length(rows)));
  }

  private boolean readColumn(int rows, int column) {
    WritableColumnVector target = columns[column];
    ValueReader reader = readers[column];
    target.reset();
    for (int i = 0, count = pickle.length(rows); i < count; i++) {
      int row = pickle.element(rows, i);
      if (columns.length > 1 && !isTuple(row, columns.length)) {
        return false;
      }
      if (!reader.append(columns.length > 1 ? pickle.element(row, column) : row, target)) {
        return false;
      }
    }
    return true;
  }

  private boolean isTuple(int entry, int length) {
    return pickle.kind(entry) == Kind.TUPLE && pickle.length(entry) == length;
  }

  private ValueReader nullable(Layout layout) {
    ValueReader[] children =
        layout.children().stream().map(this::nullable).toArray(ValueReader[]::new);
    return (entry, target) -> {
      if (pickle.kind(entry) != Kind.NONE) {
        return appendValue(layout, children, entry, target);
      } else if (layout.kind() == Layout.Kind.STRUCT) {
        target.appendStruct(true);
      } else {
        target.appendNull();
      }
      return layout.nullable();
    };
  }

  private boolean appendValue(
      Layout layout, ValueReader[] children, int entry, WritableColumnVector target) {
    Kind kind = pickle.kind(entry);
    long number = pickle.number(entry);
    boolean isInteger = kind == Kind.INT || kind == Kind.LONG;
    switch (layout.kind()) {
      case BOOLEAN -> {
        target.appendBoolean(number != 0);
        return kind == Kind.BOOLEAN;
      }
      case BYTE -> {
        target.appendByte((byte) number);
        return isInteger;
      }
      case SHORT -> {
        target.appendShort((short) number);
        return isInteger;
      }
      case INT -> {
        target.appendInt((int) number);
        return kind == Kind.INT;
      }
      case LONG -> {
        target.appendLong(number);
        return isInteger;
      }
      case FLOAT -> {
        target.appendFloat((float) Double.longBitsToDouble(number));
        return kind == Kind.FLOAT;
      }
      case DOUBLE -> {
        target.appendDouble(Double.longBitsToDouble(number));
        return kind == Kind.FLOAT;
      }
      case DECIMAL -> {
        return kind == Kind.DECIMAL && appendDecimal(entry, (DecimalType) layout.type(), target);
      }
      case STRING -> {
        return kind == Kind.STRING && isValidText(entry) && appendBytes(entry, target);
      }
      case BINARY -> {
        return kind == Kind.BYTES && appendBytes(entry, target);
      }
      case ARRAY -> {
        return (kind == Kind.LIST || kind == Kind.TUPLE) && appendArray(entry, children[0], target);
      }
      default -> {
        return isTuple(entry, children.length) && appendStruct(entry, children, target);
      }
    }
  }

  private boolean isValidText(int entry) {
    return Text.isValid(
        UTF8String.fromBytes(pickle.bytes(), pickle.start(entry), pickle.length(entry)));
  }

  private boolean appendBytes(int entry, WritableColumnVector target) {
    target.appendByteArray(pickle.bytes(), pickle.start(entry), pickle.length(entry));
    return true;
  }

  private boolean appendArray(int entry, ValueReader elements, WritableColumnVector target) {
    int count = pickle.length(entry);
    target.appendArray(count);
    for (int i = 0; i < count; i++) {
      if (!elements.append(pickle.element(entry, i), target.arrayData())) {
        return false;
      }
    }
    return true;
  }

  private boolean appendStruct(int entry, ValueReader[] fields, WritableColumnVector target) {
    target.appendStruct(false);
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].append(pickle.element(entry, i), target.getChild(i))) {
        return false;
      }
    }
    return true;
  }

  /** Takes plain digits that fit the type without rounding. */
  private boolean appendDecimal(int entry, DecimalType type, WritableColumnVector target) {
    byte[] text = pickle.bytes();
    int start = pickle.start(entry);
    int end = start + pickle.length(entry);
    boolean negative = start < end && text[start] == '-';
    long unscaled = 0;
    int digits = 0;
    int scale = -1;
    for (int at = negative ? start + 1 : start; at < end; at++) {
      if (text[at] == '.' && scale < 0) {
        scale = 0;
      } else if (text[at] >= '0' && text[at] <= '9') {
        unscaled = 10 * unscaled + text[at] - '0';
        digits += unscaled == 0 ? 0 : 1;
        scale += scale < 0 ? 0 : 1;
      } else {
        return false;
      }
      if (digits > type.precision()) {
        return false;
      }
    }
    int missing = type.scale() - Math.max(scale, 0);
    if (missing < 0 || digits + missing > type.precision()) {
      return false;
    }
    for (int i = 0; i < missing; i++) {
      unscaled *= 10;
    }
    if (type.precision() <= Decimal.MAX_INT_DIGITS()) {
      target.appendInt((int) (negative ? -unscaled : unscaled));
    } else {
      target.appendLong(negative ? -unscaled : unscaled);
    }
    return true;
  }
}
