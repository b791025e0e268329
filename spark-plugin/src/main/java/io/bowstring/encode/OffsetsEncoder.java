package io.bowstring.encode;

import io.bowstring.vector.Layout;
import io.bowstring.vector.OffsetsView;
import io.bowstring.vector.Region;
import org.apache.arrow.vector.util.OversizedAllocationException;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;

/** An array whose rows are consecutive ranges of bytes or of child elements. */
abstract class OffsetsEncoder extends Encoder {
  private final GrowableBuffer offsets;
  final int offsetWidth;

  /** Where the last row ends. */
  long end;

  /** Not read back from the offsets: a worker can write to those, and this is a write address. */
  private long markedEnd;

  OffsetsEncoder(Layout layout, BufferSet buffers, int offsetWidth) {
    super(layout, buffers);
    this.offsetWidth = offsetWidth;
    offsets = buffers.newBuffer();
  }

  /** Appends the bytes or elements of consecutive rows; {@code at} is where they belong. */
  abstract void appendContent(ColumnVector vector, long from, long count, long at);

  /** Adds {@code count} rows and returns the address at which the first one's end belongs. */
  final long addRows(int count) {
    long first = (length + 1L) * offsetWidth;
    long address = offsets.reserve(first + (long) count * offsetWidth) + first;
    length += count;
    return address;
  }

  final void addRows(int[] sizes) {
    long ends = addRows(sizes.length);
    long total = end;
    for (int i = 0; i < sizes.length; i++) {
      total += sizes[i];
      putEnd(ends, i, total);
    }
    end = total;
  }

  final void putEnd(long ends, int index, long value) {
    if (offsetWidth == Integer.BYTES) {
      Platform.putInt(null, ends + 4L * index, (int) value);
    } else {
      Platform.putLong(null, ends + 8L * index, value);
    }
  }

  final void addRow(int size) {
    end += size;
    putEnd(addRows(1), 0, end);
  }

  @Override
  final void appendEmpty(int count) {
    long ends = addRows(count);
    for (int i = 0; i < count; i++) {
      putEnd(ends, i, end);
    }
  }

  /** Appends rows of one of Spark's vectors, with one copy for each run that lies together. */
  final void appendStockRows(ColumnVector vector, int from, int count) {
    Memory starts = SparkVectors.offsets(vector);
    Memory sizes = SparkVectors.lengths(vector);
    int firstRow = length;
    long ends = addRows(count);
    int nextNull = validity.nextClear(firstRow, length) - firstRow;
    long total = end;
    long runStart = 0;
    long runSize = 0;
    for (int i = 0; i < count; i++) {
      if (i == nextNull) {
        nextNull = validity.nextClear(firstRow + i + 1, length) - firstRow;
      } else {
        int size = sizes.intAt(from + i);
        int start = starts.intAt(from + i);
        if (start != runStart + runSize && size > 0) {
          appendContent(vector, runStart, runSize, total - runSize);
          runStart = start;
          runSize = 0;
        }
        runSize += size;
        total += size;
      }
      putEnd(ends, i, total);
    }
    appendContent(vector, runStart, runSize, total - runSize);
    end = total;
  }

  /** Appends rows of a view that are not null, and so lie together. */
  final void appendViewRows(OffsetsView view, int from, int count) {
    long ends = addRows(count);
    long first = view.offset(from);
    long next = first;
    for (int i = 0; i < count; i++) {
      next += view.lengthFrom(next, from + i);
      putEnd(ends, i, end + next - first);
    }
    appendContent(view, first, next - first, end);
    end += next - first;
  }

  final long offsetBytes() {
    return (length + 1L) * offsetWidth;
  }

  @Override
  final void mark() {
    super.mark();
    markedEnd = end;
  }

  @Override
  final void rollBack() {
    super.rollBack();
    end = markedEnd;
  }

  @Override
  final void reset() {
    super.reset();
    end = 0;
  }

  final Region finishOffsets() {
    if (offsetWidth == Integer.BYTES && end > Integer.MAX_VALUE) {
      throw new OversizedAllocationException(
          "A column of "
              + layout.type().simpleString()
              + " needs offset "
              + end
              + " in one batch, past Arrow's limit of 2147483647. Lower"
              + " spark.sql.execution.arrow.maxBytesPerBatch, or set"
              + " spark.sql.execution.arrow.useLargeVarTypes.");
    }
    putEnd(offsets.reserve(offsetBytes()), 0, 0);
    return offsets.finish(offsetBytes());
  }
}
