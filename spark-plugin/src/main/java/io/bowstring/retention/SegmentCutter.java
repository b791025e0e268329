package io.bowstring.retention;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.BatchFormat;
import io.bowstring.encode.BatchLimits;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputProjection;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.Layout;
import io.bowstring.vector.PackedArrays;
import io.bowstring.vector.Selection;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** Copies rows into blocks on the heap, for {@link Segments}. Its creator closes it. */
public final class SegmentCutter implements AutoCloseable {
  /** Small enough to be built in cache, and to be an ordinary object to the collector. */
  private static final long SEGMENT_BYTES = 256 * 1024;

  /** Smaller segments would cost more to describe than to keep. */
  private static final long SMALLEST_BYTES_PER_COLUMN = 1024;

  private final long segmentBytes;
  private final BatchEncoder encoder;
  private int segmentRows = Integer.MAX_VALUE;

  public SegmentCutter(Layout layout, BufferAllocator allocator) {
    segmentBytes = Math.max(SEGMENT_BYTES, SMALLEST_BYTES_PER_COLUMN * layout.arrays());
    // Segments are cut by rows, which is cheaper. This limit is for a wrong guess at their width.
    BatchLimits limits = new BatchLimits(Integer.MAX_VALUE, 4 * segmentBytes);
    encoder = new BatchEncoder(BatchFormat.internal(layout), limits, allocator);
  }

  /** All columns of {@code source}, which has those of {@code schema}. */
  public static InputCursor cursorOver(
      OperatorContext context, Input source, List<Attribute> schema) {
    return source instanceof Input.Chunks chunks
        ? chunks.cursor()
        : InputProjection.cursorOverAll(context, source, schema);
  }

  /** The next rows of a cursor that has some, and about {@code maxRows} at most. */
  public long[] cut(InputCursor rows, int maxRows) {
    rows.fill(encoder, Math.min(maxRows, segmentRows));
    return seal();
  }

  /** The first of {@code rows}. */
  public long[] cut(Selection rows) {
    encoder.append(rows.slice(0, Math.min(segmentRows, rows.count())), null);
    return seal();
  }

  private long[] seal() {
    double bytes = Math.max(encoder.rows(), encoder.sizeInBytes());
    segmentRows = Math.max(1, (int) (segmentBytes / bytes * encoder.rows()));
    long[] block = PackedArrays.pack(encoder.finish());
    encoder.reset();
    return block;
  }

  @Override
  public void close() {
    encoder.close();
  }
}
