package io.bowstring.encode;

import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;

/** Appends rows of flat columns a value at a time. Spark's generated code calls it, by name. */
public final class ValueWriter {
  private final StructEncoder root;
  private final Encoder[] columns;

  ValueWriter(StructEncoder root, Encoder[] columns) {
    this.root = root;
    this.columns = columns;
  }

  public void writeNull(int column) {
    columns[column].appendNulls(1);
  }

  public void write(int column, boolean value) {
    ((BooleanEncoder) columns[column]).append(value);
  }

  /** For integers of any width. */
  public void write(int column, long value) {
    ((PrimitiveEncoder) columns[column]).appendWord(value);
  }

  public void write(int column, float value) {
    write(column, (long) Float.floatToRawIntBits(value));
  }

  public void write(int column, double value) {
    write(column, Double.doubleToRawLongBits(value));
  }

  public void write(int column, Decimal value) {
    ((DecimalEncoder) columns[column]).append(value);
  }

  public void write(int column, UTF8String value) {
    ((BytesEncoder) columns[column])
        .appendBytes(value.getBaseObject(), value.getBaseOffset(), value.numBytes());
  }

  public void write(int column, byte[] value) {
    ((BytesEncoder) columns[column]).appendBytes(value);
  }

  public void endRow() {
    root.length++;
  }
}
