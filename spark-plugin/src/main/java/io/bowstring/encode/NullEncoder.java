package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.vectorized.ColumnVector;

/** A column of the null type, which is only a length. */
final class NullEncoder extends Encoder {
  NullEncoder(Layout layout, BufferSet buffers) {
    super(layout, buffers);
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    length++;
  }

  @Override
  void appendEmpty(int count) {
    length += count;
  }

  @Override
  void appendValues(ColumnVector vector, int from, int count) {
    length += count;
  }

  @Override
  void appendContent(ArraySource source) {
    length += source.length();
  }

  @Override
  long contentBytes() {
    return -ArrowView.bitmapBytes(length);
  }

  @Override
  ArrowData finish() {
    return new ArrowData(length, length, 0, List.of(), List.of());
  }
}
