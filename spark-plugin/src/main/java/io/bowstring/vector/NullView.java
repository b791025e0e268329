package io.bowstring.vector;

/** A column of the null type, which has no buffers. */
final class NullView extends ArrowView {
  NullView(Layout layout, ArrowData data) {
    super(layout, data);
  }

  @Override
  public boolean isNullAt(int rowId) {
    return true;
  }

  @Override
  public int numNulls() {
    return length();
  }
}
