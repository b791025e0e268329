package io.bowstring.vector;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Batches on the heap, whose rows can be gathered in any order. They must have been built by an
 * encoder for the JVM alone, since nothing in them is checked.
 */
public final class Segments {
  private final Layout layout;
  private final SegmentedArray root;
  private final List<long[]> blocks = new ArrayList<>();
  private final List<ColumnarBatch> views = new ArrayList<>();

  public Segments(Layout layout) {
    this.layout = layout;
    root = new SegmentedArray(layout);
  }

  /** Names one row. Those of a segment have consecutive ids. */
  public static long id(int segment, int row) {
    return (long) segment << Integer.SIZE | row;
  }

  public static int segmentOf(long id) {
    return (int) (id >>> Integer.SIZE);
  }

  public static int rowOf(long id) {
    return (int) id;
  }

  /**
   * A counting sort: puts the id of each row at the place of its bucket, and moves that place on.
   * {@code buckets} has an array for each segment.
   */
  public static void place(List<int[]> buckets, int[] places, long[] ids) {
    for (int segment = 0; segment < buckets.size(); segment++) {
      int[] ofRows = buckets.get(segment);
      for (int row = 0; row < ofRows.length; row++) {
        ids[places[ofRows[row]]++] = id(segment, row);
      }
    }
  }

  public Layout layout() {
    return layout;
  }

  /** Adds a batch in the form of {@link PackedArrays}, and returns a view of it. */
  public ColumnarBatch add(long[] block) {
    ArrowData batch = PackedArrays.unpack(block);
    root.add(blocks.size(), batch);
    blocks.add(block);
    views.add(null);
    return ArrowView.batch(layout, batch);
  }

  /** Valid until another row of the same segment is asked for. */
  InternalRow row(long id) {
    int segment = segmentOf(id);
    if (views.get(segment) == null) {
      views.set(segment, ArrowView.batch(layout, PackedArrays.unpack(blocks.get(segment))));
    }
    return views.get(segment).getRow(rowOf(id));
  }

  SegmentedArray column(int ordinal) {
    return root.children[ordinal];
  }
}
