package io.bowstring.vector;

import org.apache.spark.unsafe.Platform;

/** Numbers, dates, timestamps and intervals, which Arrow and Spark store alike. */
public final class FixedWidthView extends ArrowView {
  private final long values;

  FixedWidthView(Layout layout, ArrowData data) {
    super(layout, data);
    values = data.buffers().get(1).requireBytes((long) length() * layout.kind().width(), "value");
  }

  public long valuesAddress() {
    return values;
  }

  @Override
  public byte getByte(int rowId) {
    return Platform.getByte(null, values + rowId);
  }

  @Override
  public short getShort(int rowId) {
    return Platform.getShort(null, values + 2L * rowId);
  }

  @Override
  public int getInt(int rowId) {
    return Platform.getInt(null, values + 4L * rowId);
  }

  @Override
  public long getLong(int rowId) {
    return Platform.getLong(null, values + 8L * rowId);
  }

  @Override
  public float getFloat(int rowId) {
    return Platform.getFloat(null, values + 4L * rowId);
  }

  @Override
  public double getDouble(int rowId) {
    return Platform.getDouble(null, values + 8L * rowId);
  }
}
