package io.bowstring.vector;

import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;

/** Arrays, and maps, which Arrow stores as arrays of key and value structs. */
public final class ListView extends OffsetsView {
  private final ArrowView elements;
  private final boolean elementsNullable;

  ListView(Layout layout, ArrowData data) {
    super(layout, data, data.children().get(0).length());
    elements = of(layout.child(0), data.children().get(0));
    elementsNullable = layout.child(0).nullable();
  }

  public ArrowView elements() {
    return elements;
  }

  @Override
  public boolean breaksNullability() {
    return (!elementsNullable && elements.hasNull()) || elements.breaksNullability();
  }

  @Override
  public ColumnarArray getArray(int rowId) {
    if (isNullAt(rowId)) {
      return null;
    }
    long start = offset(rowId);
    return new ColumnarArray(elements, (int) start, lengthFrom(start, rowId));
  }

  @Override
  public ColumnarMap getMap(int rowId) {
    if (isNullAt(rowId)) {
      return null;
    }
    long start = offset(rowId);
    return new ColumnarMap(
        elements.getChild(0), elements.getChild(1), (int) start, lengthFrom(start, rowId));
  }
}
