package io.bowstring.vector;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Consecutive rows of another vector, which it neither copies nor owns. */
public final class SlicedVector extends ColumnVector {
  private final ColumnVector whole;
  private final int start;
  private final int length;

  private SlicedVector(ColumnVector whole, int start, int length) {
    super(whole.dataType());
    this.whole = whole;
    this.start = start;
    this.length = length;
  }

  /** {@code length} rows of a batch, from {@code start}. */
  public static ColumnarBatch slice(ColumnarBatch batch, int start, int length) {
    if (length == batch.numRows()) {
      return batch;
    }
    ColumnVector[] columns = new ColumnVector[batch.numCols()];
    Arrays.setAll(columns, i -> new SlicedVector(batch.column(i), start, length));
    return new ColumnarBatch(columns, length);
  }

  /** The same of a vector that has {@code rows}. */
  public static ColumnVector slice(ColumnVector whole, int start, int length, int rows) {
    return length == rows ? whole : new SlicedVector(whole, start, length);
  }

  public ColumnVector whole() {
    return whole;
  }

  public int start() {
    return start;
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, length).filter(this::isNullAt).count();
  }

  @Override
  public boolean isNullAt(int rowId) {
    return whole.isNullAt(start + rowId);
  }

  @Override
  public boolean getBoolean(int rowId) {
    return whole.getBoolean(start + rowId);
  }

  @Override
  public byte getByte(int rowId) {
    return whole.getByte(start + rowId);
  }

  @Override
  public short getShort(int rowId) {
    return whole.getShort(start + rowId);
  }

  @Override
  public int getInt(int rowId) {
    return whole.getInt(start + rowId);
  }

  @Override
  public long getLong(int rowId) {
    return whole.getLong(start + rowId);
  }

  @Override
  public float getFloat(int rowId) {
    return whole.getFloat(start + rowId);
  }

  @Override
  public double getDouble(int rowId) {
    return whole.getDouble(start + rowId);
  }

  @Override
  public ColumnarArray getArray(int rowId) {
    return whole.getArray(start + rowId);
  }

  @Override
  public ColumnarMap getMap(int rowId) {
    return whole.getMap(start + rowId);
  }

  @Override
  public Decimal getDecimal(int rowId, int precision, int scale) {
    return whole.getDecimal(start + rowId, precision, scale);
  }

  @Override
  public UTF8String getUTF8String(int rowId) {
    return whole.getUTF8String(start + rowId);
  }

  @Override
  public byte[] getBinary(int rowId) {
    return whole.getBinary(start + rowId);
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return new SlicedVector(whole.getChild(ordinal), start, length);
  }
}
