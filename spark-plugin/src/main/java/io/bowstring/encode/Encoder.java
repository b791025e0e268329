package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.DecimalView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Region;
import io.bowstring.vector.SlicedVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;

/**
 * Builds one Arrow array, from single values or from ranges of a vector. The result and its size
 * are those of Spark's {@code ArrowWriter}.
 */
abstract class Encoder {
  final Layout layout;
  final Bitmap validity;
  int length;
  private int markedLength;

  Encoder(Layout layout, BufferSet buffers) {
    this.layout = layout;
    validity = new Bitmap(buffers);
  }

  /** Appends a value that is not null. */
  abstract void appendValue(SpecializedGetters source, int ordinal);

  /** Appends the content of null rows, whose validity bits are already cleared. */
  abstract void appendEmpty(int count);

  /** Appends rows that are not null, in bulk where the vector's class allows. */
  abstract void appendValues(ColumnVector vector, int from, int count);

  /** Appends all rows of a source, whose validity is already marked. */
  abstract void appendContent(ArraySource source);

  /** What Spark counts for this array beside its validity, once it has a row. */
  abstract long contentBytes();

  abstract ArrowData finish();

  final void append(SpecializedGetters source, int ordinal) {
    if (source.isNullAt(ordinal)) {
      appendNulls(1);
    } else {
      appendValue(source, ordinal);
    }
  }

  final void appendNulls(int count) {
    validity.clear(length, count);
    appendEmpty(count);
  }

  void appendElements(ArrayData array) {
    for (int i = 0, count = array.numElements(); i < count; i++) {
      append(array, i);
    }
  }

  final void append(ColumnVector vector, int from, int count) {
    if (count == 0) {
      return;
    }
    if (vector instanceof SlicedVector slice) {
      append(slice.whole(), slice.start() + from, count);
    } else if (vector instanceof WritableColumnVector writable && writable.isAllNull()) {
      appendNulls(count);
    } else {
      markNulls(vector, from, count);
      appendRange(vector, from, count);
    }
  }

  final void append(ArraySource source) {
    if (source.length() > 0) {
      long[] valid = source.validity();
      if (valid != null) {
        validity.copyBits(length, Memory.of(valid), 0, source.length());
      }
      appendContent(source);
    }
  }

  private void markNulls(ColumnVector vector, int from, int count) {
    if (SparkVectors.isStock(vector)) {
      if (vector.hasNull()) {
        validity.clearWhereBytesEqual(length, SparkVectors.nulls(vector), from, count, 1);
      }
    } else if (vector instanceof ArrowView view && hasTrueBitmap(view, count)) {
      if (view.validityAddress() != 0) {
        validity.copyBits(length, new Memory(view.base(), view.validityAddress()), from, count);
      }
    } else {
      for (int i = 0; i < count; i++) {
        if (vector.isNullAt(from + i)) {
          validity.clearMask(length + i, 1);
        }
      }
    }
  }

  /** To check a whole array of decimals pays only if much of it is read. */
  private static boolean hasTrueBitmap(ArrowView view, int count) {
    return !(view instanceof DecimalView decimals)
        || (count > view.length() / 8 && decimals.allFit());
  }

  /** Appends the rows of a vector that {@code rows} names. */
  final void gather(ColumnVector vector, RowNumbers rows) {
    if (vector instanceof SlicedVector slice) {
      gather(slice.whole(), rows.shiftedBy(slice.start()));
    } else if (vector instanceof WritableColumnVector writable && writable.isAllNull()) {
      appendNulls(rows.count());
    } else if (rows.haveLongRuns()) {
      gatherRuns(vector, rows);
    } else {
      gatherScattered(vector, rows);
    }
  }

  /** For rows that seldom follow one another. */
  void gatherScattered(ColumnVector vector, RowNumbers rows) {
    gatherThroughGetters(vector, rows);
  }

  final void gatherThroughGetters(ColumnVector vector, RowNumbers rows) {
    ColumnarArray values = new ColumnarArray(vector, 0, Integer.MAX_VALUE);
    for (int i = 0; i < rows.count(); i++) {
      append(values, rows.get(i));
    }
  }

  final void gatherRuns(ColumnVector vector, RowNumbers rows) {
    for (int i = 0, run; i < rows.count(); i += run) {
      run = rows.runFrom(i);
      append(vector, rows.get(i), run);
    }
  }

  /** Marks the nulls among rows that are about to be appended. */
  final void markNulls(ColumnVector vector, RowNumbers rows) {
    if (!vector.hasNull()) {
      return;
    }
    for (int done = 0; done < rows.count(); done += Long.SIZE) {
      long mask = 0;
      for (int i = 0, end = Math.min(Long.SIZE, rows.count() - done); i < end; i++) {
        mask |= (vector.isNullAt(rows.get(done + i)) ? 1L : 0) << i;
      }
      validity.clearMask(length + done, mask);
    }
  }

  /** Appends rows whose validity is already marked, one run of values or nulls at a time. */
  void appendRange(ColumnVector vector, int from, int count) {
    int shift = from - length;
    int end = length + count;
    while (length < end) {
      int values = validity.nextClear(length, end) - length;
      if (values > 0) {
        appendValues(vector, length + shift, values);
      } else {
        appendEmpty(validity.nextSet(length, end) - length);
      }
    }
  }

  final void appendThroughGetters(ColumnVector vector, int from, int count) {
    ColumnarArray rows = new ColumnarArray(vector, from, count);
    for (int i = 0; i < count; i++) {
      appendValue(rows, i);
    }
  }

  long sizeInBytes() {
    return length == 0 ? 0 : ArrowView.bitmapBytes(length) + contentBytes();
  }

  /** Remembers this array's size, for {@link #rollBack}. Like it, this leaves children alone. */
  void mark() {
    markedLength = length;
  }

  /** Forgets what was appended since the mark, also by an append that was abandoned. */
  void rollBack() {
    truncate(markedLength);
  }

  void reset() {
    truncate(0);
  }

  void truncate(int rows) {
    length = rows;
    validity.truncate(rows);
  }

  final ArrowData finish(int offsetWidth, List<ArrowData> children, Region... content) {
    int nulls = validity.countClear();
    List<Region> buffers = new ArrayList<>(1 + content.length);
    buffers.add(validity.finish(nulls == 0 ? 0 : length));
    Collections.addAll(buffers, content);
    return new ArrowData(length, nulls, offsetWidth, buffers, children);
  }
}
