package io.bowstring.encode;

import io.bowstring.catalyst.Projections;
import io.bowstring.ipc.RandomTable;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.PackedArrays;
import io.bowstring.vector.Segments;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Between random tables, Spark's vectors and encoded batches. */
public final class EncodedRows {
  private EncodedRows() {}

  public static WritableColumnVector[] vectorsOf(RandomTable table) {
    WritableColumnVector[] vectors = OnHeapColumnVector.allocateColumns(16, table.schema());
    RowToColumnConverter converter = new RowToColumnConverter(table.schema());
    table.rows().forEach(row -> converter.convert(row, vectors));
    return vectors;
  }

  public static BatchEncoder encoderFor(
      StructType schema, BatchLimits limits, BufferAllocator allocator) {
    return new BatchEncoder(BatchFormat.internal(Layout.of(schema)), limits, allocator);
  }

  /** The table in segments of so many rows. */
  public static Segments segmentsOf(RandomTable table, int rows, BufferAllocator allocator) {
    Segments segments = new Segments(Layout.of(table.schema()));
    ColumnVector[] vectors = vectorsOf(table);
    try (BatchEncoder encoder = encoderFor(table.schema(), BatchLimits.NONE, allocator)) {
      for (int from = 0; from < table.rows().size(); from += rows) {
        encoder.append(vectors, from, rows);
        segments.add(PackedArrays.pack(encoder.finish()));
        encoder.reset();
      }
    }
    return segments;
  }

  public static List<UnsafeRow> of(RandomTable table) {
    return copies(table.schema(), table.rows().iterator());
  }

  public static List<UnsafeRow> of(StructType schema, ArrowData batch) {
    return copies(schema, ArrowView.batch(Layout.of(schema), batch).rowIterator());
  }

  private static List<UnsafeRow> copies(StructType schema, Iterator<InternalRow> rows) {
    UnsafeProjection toUnsafe = Projections.toUnsafe(schema);
    List<UnsafeRow> copies = new ArrayList<>();
    rows.forEachRemaining(row -> copies.add(toUnsafe.apply(row).copy()));
    return copies;
  }
}
