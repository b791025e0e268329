package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.BooleanView;
import io.bowstring.vector.Layout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Packs booleans into bits. */
final class BooleanEncoder extends Encoder {
  private final Bitmap values;

  BooleanEncoder(Layout layout, BufferSet buffers) {
    super(layout, buffers);
    values = new Bitmap(buffers);
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    append(source.getBoolean(ordinal));
  }

  void append(boolean value) {
    values.clearMask(length++, value ? 0 : 1);
  }

  @Override
  void appendEmpty(int count) {
    values.clear(length, count);
    length += count;
  }

  @Override
  void appendValues(ColumnVector vector, int from, int count) {
    if (vector instanceof BooleanView view) {
      values.copyBits(length, new Memory(view.base(), view.valuesAddress()), from, count);
      length += count;
    } else if (count >= Long.BYTES && SparkVectors.isPlain(vector)) {
      Memory bytes = SparkVectors.values(vector, Layout.Kind.BOOLEAN);
      values.clearWhereBytesEqual(length, bytes, from, count, 0);
      length += count;
    } else {
      appendThroughGetters(vector, from, count);
    }
  }

  @Override
  void appendContent(ArraySource source) {
    values.copyBits(length, Memory.of(source.booleans()), 0, source.length());
    length += source.length();
  }

  @Override
  long contentBytes() {
    return ArrowView.bitmapBytes(length);
  }

  @Override
  void truncate(int rows) {
    super.truncate(rows);
    values.truncate(rows);
  }

  @Override
  ArrowData finish() {
    return finish(0, List.of(), values.finish(length));
  }
}
