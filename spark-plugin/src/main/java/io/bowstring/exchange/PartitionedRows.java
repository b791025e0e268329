package io.bowstring.exchange;

import io.bowstring.vector.Layout;
import io.bowstring.vector.PackedArrays;
import io.bowstring.vector.Segments;
import io.bowstring.vector.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Rows in memory, each with the partition that it belongs to. */
final class PartitionedRows {
  /** The rows of one partition, in their order of arrival. */
  record Share(int partition, Selection rows) {
    /** In equal parts of at most {@code maxRows}. */
    List<Share> cut(int maxRows) {
      long count = rows.count();
      int parts = (int) ((count + maxRows - 1) / maxRows);
      List<Share> shares = new ArrayList<>();
      for (int part = 0; part < parts; part++) {
        int start = (int) (count * part / parts);
        shares.add(
            new Share(partition, rows.slice(start, (int) (count * (part + 1) / parts) - start)));
      }
      return shares;
    }
  }

  /** A row's partition, and its id. */
  private static final int BYTES_PER_ROW = Integer.BYTES + Long.BYTES;

  private final Segments segments;
  private final Function<InternalRow, UnsafeRow> partitionOf;
  private final List<int[]> partitions = new ArrayList<>();
  private final int[] counts;
  private int rows;
  private long bytes;

  PartitionedRows(Layout layout, Function<InternalRow, UnsafeRow> partitionOf, int partitionCount) {
    segments = new Segments(layout);
    this.partitionOf = partitionOf;
    counts = new int[partitionCount];
  }

  int rows() {
    return rows;
  }

  long bytes() {
    return bytes;
  }

  /** Returns a view of the segment. */
  ColumnarBatch add(long[] packed) {
    ColumnarBatch batch = segments.add(packed);
    int[] ids = new int[batch.numRows()];
    for (int row = 0; row < ids.length; row++) {
      ids[row] = partitionOf.apply(batch.getRow(row)).getInt(0);
      counts[ids[row]]++;
    }
    partitions.add(ids);
    rows += ids.length;
    bytes += PackedArrays.heapBytes(packed) + (long) BYTES_PER_ROW * ids.length;
    return batch;
  }

  /** Those that are not empty. */
  List<Share> shares() {
    long[] ids = new long[rows];
    int[] places = new int[counts.length];
    List<Share> shares = new ArrayList<>();
    for (int partition = 0, start = 0; partition < counts.length; start += counts[partition++]) {
      places[partition] = start;
      if (counts[partition] > 0) {
        shares.add(new Share(partition, new Selection(segments, ids, start, counts[partition])));
      }
    }
    Segments.place(partitions, places, ids);
    return shares;
  }
}
