package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.execution.arrow.ArrowFieldWriter;
import org.apache.spark.sql.execution.arrow.ArrowWriter$;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * Leaves a type to Spark's own writer, because Spark converts its values and may refuse some:
 * calendar intervals, spatial types, times, nanosecond timestamps, and whatever comes next. Its
 * {@link BatchEncoder} closes it.
 */
final class ConvertingEncoder extends Encoder implements AutoCloseable {
  private final FieldVector vector;
  private final ArrowFieldWriter writer;
  private final InternalRow nullRow = new GenericInternalRow(1);

  ConvertingEncoder(Layout layout, BufferSet buffers, Field field) {
    super(layout, buffers);
    vector = field.createVector(buffers.allocator());
    writer = ArrowWriter$.MODULE$.createFieldWriter(vector);
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    writer.write(source, ordinal);
    length++;
  }

  @Override
  void appendEmpty(int count) {
    for (int i = 0; i < count; i++) {
      appendValue(nullRow, 0);
    }
  }

  @Override
  void appendValues(ColumnVector source, int from, int count) {
    appendThroughGetters(source, from, count);
  }

  @Override
  void appendContent(ArraySource source) {
    throw new IllegalStateException("Spark's writer takes no arrays of " + layout.type());
  }

  @Override
  long contentBytes() {
    return writer.getSizeInBytes() - ArrowView.bitmapBytes(length);
  }

  @Override
  void truncate(int rows) {
    if (rows != 0) {
      throw new IllegalStateException("Spark's writer cannot take rows back");
    }
    super.truncate(0);
    writer.reset();
  }

  @Override
  ArrowData finish() {
    writer.finish();
    return ArrowData.of(vector);
  }

  @Override
  public void close() {
    vector.close();
  }
}
