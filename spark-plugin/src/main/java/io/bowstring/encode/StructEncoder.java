package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.VariantVal;

/** Structs, variants and the entries of maps. As in Spark, a null struct has null fields. */
final class StructEncoder extends Encoder {
  private final Encoder[] fields;

  StructEncoder(Layout layout, BufferSet buffers, List<Encoder> fields) {
    super(layout, buffers);
    this.fields = fields.toArray(Encoder[]::new);
  }

  @Override
  void appendValue(SpecializedGetters source, int ordinal) {
    if (layout.kind() == Layout.Kind.VARIANT) {
      VariantVal variant = source.getVariant(ordinal);
      ((BytesEncoder) fields[0]).appendBytes(variant.getValue());
      ((BytesEncoder) fields[1]).appendBytes(variant.getMetadata());
      length++;
    } else {
      appendFields(source.getStruct(ordinal, fields.length), null);
    }
  }

  /** Appends the row's fields at {@code ordinals}, or its first fields if that is null. */
  void appendFields(InternalRow row, int[] ordinals) {
    if (row instanceof UnsafeRow unsafe) {
      appendUnsafeFields(unsafe, ordinals);
    } else {
      for (int i = 0; i < fields.length; i++) {
        fields[i].append(row, ordinals == null ? i : ordinals[i]);
      }
    }
    length++;
  }

  /** Reads the row's words directly, and calls final classes, so the JIT makes it one loop. */
  private void appendUnsafeFields(UnsafeRow row, int[] ordinals) {
    for (int i = 0; i < fields.length; i++) {
      Encoder field = fields[i];
      int ordinal = ordinals == null ? i : ordinals[i];
      if (row.isNullAt(ordinal)) {
        field.appendNulls(1);
      } else if (field instanceof PrimitiveEncoder primitive) {
        primitive.appendWord(row.getLong(ordinal));
      } else if (field instanceof BytesEncoder bytes) {
        long word = row.getLong(ordinal);
        bytes.appendBytes(row.getBaseObject(), row.getBaseOffset() + (word >> 32), (int) word);
      } else {
        field.appendValue(row, ordinal);
      }
    }
  }

  ValueWriter valueWriter() {
    return new ValueWriter(this, fields);
  }

  void appendEntries(MapData map) {
    fields[0].appendElements(map.keyArray());
    fields[1].appendElements(map.valueArray());
    length += map.numElements();
  }

  void appendColumns(ColumnVector[] columns, int from, int count) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].append(columns[i], from, count);
    }
    length += count;
  }

  void appendColumns(IntFunction<ArraySource> columns, int count) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].append(columns.apply(i));
    }
    length += count;
  }

  void gatherColumns(IntFunction<ColumnVector> columns, RowNumbers rows) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].gather(columns.apply(i), rows);
    }
    length += rows.count();
  }

  @Override
  void gatherScattered(ColumnVector vector, RowNumbers rows) {
    if (vector.hasNull()) {
      gatherRuns(vector, rows);
    } else {
      gatherColumns(vector::getChild, rows);
    }
  }

  @Override
  void appendEmpty(int count) {
    for (Encoder field : fields) {
      field.appendNulls(count);
    }
    length += count;
  }

  @Override
  void appendValues(ColumnVector vector, int from, int count) {
    // Spark's own getStruct reads any vector's fields through getChild.
    ColumnVector[] children = new ColumnVector[fields.length];
    Arrays.setAll(children, vector::getChild);
    appendColumns(children, from, count);
  }

  @Override
  void appendContent(ArraySource source) {
    appendColumns(source::child, source.length());
  }

  @Override
  long contentBytes() {
    long total = 0;
    for (Encoder field : fields) {
      total += field.sizeInBytes();
    }
    return total;
  }

  @Override
  ArrowData finish() {
    List<ArrowData> children = new ArrayList<>(fields.length);
    for (Encoder field : fields) {
      children.add(field.finish());
    }
    return finish(0, children);
  }
}
