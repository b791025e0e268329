package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Layout;
import io.bowstring.vector.ListView;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Arrays, and maps, which Arrow stores as arrays of key and value structs. */
final class ListEncoder extends OffsetsEncoder {
  private final Encoder elements;

  ListEncoder(Layout layout, BufferSet buffers, Encoder elements) {
    super(layout, buffers, Integer.BYTES);
    this.elements = elements;
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    if (layout.kind() == Layout.Kind.MAP) {
      MapData map = source.getMap(ordinal);
      ((StructEncoder) elements).appendEntries(map);
      addRow(map.numElements());
    } else {
      ArrayData array = source.getArray(ordinal);
      elements.appendElements(array);
      addRow(array.numElements());
    }
  }

  @Override
  void appendRange(ColumnVector vector, int from, int count) {
    if (SparkVectors.isStock(vector)) {
      appendStockRows(vector, from, count);
    } else {
      super.appendRange(vector, from, count);
    }
  }

  @Override
  void appendValues(ColumnVector vector, int from, int count) {
    if (vector instanceof ListView view) {
      appendViewRows(view, from, count);
    } else {
      appendThroughGetters(vector, from, count);
    }
  }

  /** Elements lie together, and are copied so. */
  @Override
  void gatherScattered(ColumnVector vector, RowNumbers rows) {
    gatherRuns(vector, rows);
  }

  @Override
  void appendContent(ColumnVector vector, long from, long count, long at) {
    int first = Math.toIntExact(from);
    int size = Math.toIntExact(count);
    if (vector instanceof ListView view) {
      elements.append(view.elements(), first, size);
    } else if (layout.kind() == Layout.Kind.MAP) {
      // Spark's map vector holds keys and values as a struct vector holds its fields.
      elements.appendValues(vector, first, size);
    } else {
      elements.append(vector.getChild(0), first, size);
    }
  }

  @Override
  void appendContent(ArraySource source) {
    addRows(source.sizes());
    elements.append(source.child(0));
  }

  @Override
  long contentBytes() {
    return offsetBytes() + elements.sizeInBytes();
  }

  @Override
  ArrowData finish() {
    return finish(offsetWidth, List.of(elements.finish()), finishOffsets());
  }
}
