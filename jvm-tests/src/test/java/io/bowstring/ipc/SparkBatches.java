package io.bowstring.ipc;

import io.bowstring.encode.BatchLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Iterator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;

/** The oracle: the stream that Spark's own writer makes of a table. */
public final class SparkBatches {
  private SparkBatches() {}

  public static byte[] streamOf(
      RandomTable table, Schema schema, BatchLimits limits, BufferAllocator allocator)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
        ArrowStreamWriter stream = new ArrowStreamWriter(root, null, bytes)) {
      ArrowWriter writer = ArrowWriter.create(root);
      stream.start();
      for (Iterator<InternalRow> rows = table.rows().iterator(); rows.hasNext(); ) {
        int count = 0;
        do {
          writer.write(rows.next());
        } while (rows.hasNext()
            && ++count < limits.maxRows()
            && writer.sizeInBytes() < limits.maxBytes());
        writer.finish();
        stream.writeBatch();
        writer.reset();
      }
    }
    return bytes.toByteArray();
  }
}
