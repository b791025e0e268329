package io.bowstring.vector;

import java.util.Arrays;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Structs, and variants, which are structs of a value and its metadata. */
public final class StructView extends ArrowView {
  private final Layout layout;
  private final ArrowView[] fields;

  StructView(Layout layout, ArrowData data) {
    super(layout, data);
    this.layout = layout;
    fields = new ArrowView[layout.children().size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = of(layout.child(i), data.children().get(i));
      if (fields[i].length() < length()) {
        throw new MalformedArrowException(
            "field " + i + " has " + fields[i].length() + " rows, but its struct has " + length());
      }
    }
  }

  /** The fields, in an array that a batch may modify. */
  public ColumnVector[] fields() {
    return Arrays.copyOf(fields, fields.length, ColumnVector[].class);
  }

  @Override
  public boolean breaksNullability() {
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].breaksNullability()
          || (!layout.child(i).nullable() && isNullInAValidRow(fields[i]))) {
        return true;
      }
    }
    return false;
  }

  private boolean isNullInAValidRow(ArrowView field) {
    if (field.hasNull()) {
      for (int row = 0; row < length(); row++) {
        if (field.isNullAt(row) && !isNullAt(row)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return fields[ordinal];
  }
}
