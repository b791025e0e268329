package io.bowstring.exchange;

import io.bowstring.catalyst.Iterators;
import io.bowstring.vector.Selection;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.storage.ShuffleBlockId;

/** Estimates how much more a task would have written as rows, from how well a few compress. */
final class SavedBytes {
  private static final int SAMPLE_BYTES = 64 * 1024;

  private final double compression;

  SavedBytes(List<Selection> shares, UnsafeProjection toUnsafe) {
    CountingOutputStream compressed = new CountingOutputStream(OutputStream.nullOutputStream());
    SerializerManager serializers = SparkEnv.get().serializerManager();
    Iterator<InternalRow> rows =
        Iterators.flatMap(
            shares.iterator(), share -> Iterators.map(Iterators.upTo(share.count()), share::row));
    long bytes = 0;
    try (DataOutputStream out =
        new DataOutputStream(
            serializers.wrapForCompression(new ShuffleBlockId(0, 0, 0), compressed))) {
      while (bytes < SAMPLE_BYTES && rows.hasNext()) {
        byte[] row = toUnsafe.apply(rows.next()).getBytes();
        out.writeInt(row.length);
        out.write(row);
        bytes += row.length;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    compression = (double) compressed.getByteCount() / bytes;
  }

  /** For a task that has ended, whose rows had {@code bytesAsRows} before compression. */
  long of(TaskContext task, long bytesAsRows) {
    long written = task.taskMetrics().shuffleWriteMetrics().bytesWritten();
    return Math.max(0, (long) (bytesAsRows * compression) - written);
  }
}
