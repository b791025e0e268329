package io.bowstring.vector;

/** Booleans, one bit each. */
public final class BooleanView extends ArrowView {
  private final long values;

  BooleanView(Layout layout, ArrowData data) {
    super(layout, data);
    values = data.buffers().get(1).requireBytes(bitmapBytes(length()), "value");
  }

  public long valuesAddress() {
    return values;
  }

  @Override
  public boolean getBoolean(int rowId) {
    return isSet(values, rowId);
  }
}
