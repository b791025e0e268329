package io.bowstring.encode;

import io.bowstring.vector.FixedWidthView;
import io.bowstring.vector.Layout;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;

/** Values that Spark and Arrow store alike, so that a range of them is one copy. */
final class PrimitiveEncoder extends SlotEncoder {
  private final Layout.Kind kind;

  PrimitiveEncoder(Layout layout, BufferSet buffers) {
    super(layout, buffers);
    kind = layout.kind();
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    long slot = addSlots(1);
    if (kind == Layout.Kind.LONG) {
      Platform.putLong(null, slot, source.getLong(ordinal));
    } else if (kind == Layout.Kind.DOUBLE) {
      Platform.putDouble(null, slot, source.getDouble(ordinal));
    } else if (kind == Layout.Kind.INT) {
      Platform.putInt(null, slot, source.getInt(ordinal));
    } else if (kind == Layout.Kind.FLOAT) {
      Platform.putFloat(null, slot, source.getFloat(ordinal));
    } else if (kind == Layout.Kind.SHORT) {
      Platform.putShort(null, slot, source.getShort(ordinal));
    } else {
      Platform.putByte(null, slot, source.getByte(ordinal));
    }
  }

  /** Appends a field of an unsafe row, which holds any primitive in the low end of a word. */
  void appendWord(long word) {
    // The bytes beyond the slot fall on later slots, or on the buffer's slack.
    Platform.putLong(null, addSlots(1), word);
  }

  @Override
  void appendElements(ArrayData array) {
    if (!(array instanceof UnsafeArrayData unsafe)) {
      super.appendElements(array);
      return;
    }
    int count = unsafe.numElements();
    Object base = unsafe.getBaseObject();
    long nullWords = unsafe.getBaseOffset() + Long.BYTES;
    for (int done = 0; done < count; done += Long.SIZE) {
      validity.clearMask(length + done, Platform.getLong(base, nullWords + done / 8));
    }
    int header = UnsafeArrayData.calculateHeaderPortionInBytes(count);
    copySlots(base, unsafe.getBaseOffset() + header, count);
  }

  @Override
  void appendRange(ColumnVector vector, int from, int count) {
    Memory values =
        vector instanceof FixedWidthView view
            ? new Memory(view.base(), view.valuesAddress())
            : SparkVectors.isPlain(vector) ? SparkVectors.values(vector, kind) : null;
    if (values == null) {
      super.appendRange(vector, from, count);
    } else {
      copySlots(values.base(), values.offset() + (long) from * width, count);
    }
  }

  @Override
  void appendValues(ColumnVector vector, int from, int count) {
    switch (kind) {
      case LONG -> copyLongs(vector, from, count, addSlots(count));
      case DOUBLE -> copyDoubles(vector, from, count, addSlots(count));
      case INT -> copyInts(vector, from, count, addSlots(count));
      case FLOAT -> copyFloats(vector, from, count, addSlots(count));
      default -> appendThroughGetters(vector, from, count);
    }
  }

  private static void copyLongs(ColumnVector vector, int from, int count, long target) {
    for (int i = 0; i < count; i++) {
      Platform.putLong(null, target + 8L * i, vector.getLong(from + i));
    }
  }

  private static void copyDoubles(ColumnVector vector, int from, int count, long target) {
    for (int i = 0; i < count; i++) {
      Platform.putDouble(null, target + 8L * i, vector.getDouble(from + i));
    }
  }

  private static void copyInts(ColumnVector vector, int from, int count, long target) {
    for (int i = 0; i < count; i++) {
      Platform.putInt(null, target + 4L * i, vector.getInt(from + i));
    }
  }

  private static void copyFloats(ColumnVector vector, int from, int count, long target) {
    for (int i = 0; i < count; i++) {
      Platform.putFloat(null, target + 4L * i, vector.getFloat(from + i));
    }
  }

  @Override
  void gatherScattered(ColumnVector vector, RowNumbers rows) {
    if (vector instanceof FixedWidthView view) {
      gatherSlots(view, view.valuesAddress(), rows);
    } else {
      gatherThroughGetters(vector, rows);
    }
  }
}
