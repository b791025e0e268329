package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Copies;
import io.bowstring.vector.Layout;
import java.util.List;
import org.apache.spark.unsafe.Platform;

/** An array with one slot of a fixed width per row. Null slots are zero, as in Spark's batches. */
abstract class SlotEncoder extends Encoder {
  final int width;
  private final GrowableBuffer slots;

  SlotEncoder(Layout layout, BufferSet buffers) {
    super(layout, buffers);
    width = layout.kind().width();
    slots = buffers.newBuffer();
  }

  /** Adds {@code count} rows and returns the address of the first. */
  final long addSlots(int count) {
    long start = (long) length * width;
    long address = slots.reserve(start + (long) count * width) + start;
    length += count;
    return address;
  }

  @Override
  final void appendEmpty(int count) {
    zero(addSlots(count), count);
  }

  /** Appends slots in one copy. Their validity must already be marked. */
  final void copySlots(Object base, long offset, int count) {
    int start = length;
    Platform.copyMemory(base, offset, null, addSlots(count), (long) count * width);
    zeroNullsFrom(start);
  }

  /** Appends the slots of a view, which lie at {@code values}. */
  final void gatherSlots(ArrowView view, long values, RowNumbers rows) {
    markNulls(view, rows);
    int start = length;
    long target = addSlots(rows.count());
    if (width == Long.BYTES) {
      gatherLongs(view.base(), values, rows, target, Long.BYTES);
    } else if (width > Long.BYTES) {
      gatherLongs(view.base(), values, rows, target, width);
      gatherLongs(view.base(), values + Long.BYTES, rows, target + Long.BYTES, width);
    } else if (width == Integer.BYTES) {
      gatherInts(view.base(), values, rows, target);
    } else {
      for (int i = 0; i < rows.count(); i++) {
        Copies.toNative(
            view.base(), values + (long) width * rows.get(i), target + (long) width * i, width);
      }
    }
    zeroNullsFrom(start);
  }

  private static void gatherLongs(
      Object base, long values, RowNumbers rows, long target, long stride) {
    for (int i = 0; i < rows.count(); i++) {
      Platform.putLong(
          null, target + stride * i, Platform.getLong(base, values + stride * rows.get(i)));
    }
  }

  private static void gatherInts(Object base, long values, RowNumbers rows, long target) {
    for (int i = 0; i < rows.count(); i++) {
      Platform.putInt(null, target + 4L * i, Platform.getInt(base, values + 4L * rows.get(i)));
    }
  }

  private void zeroNullsFrom(int start) {
    int row = validity.nextClear(start, length);
    while (row < length) {
      int end = validity.nextSet(row, length);
      zero(slots.address() + (long) row * width, end - row);
      row = validity.nextClear(end, length);
    }
  }

  private void zero(long address, int count) {
    long bytes = (long) count * width;
    long done = 0;
    for (; done + Long.BYTES <= bytes; done += Long.BYTES) {
      Platform.putLong(null, address + done, 0);
    }
    for (; done < bytes; done++) {
      Platform.putByte(null, address + done, (byte) 0);
    }
  }

  @Override
  final void appendContent(ArraySource source) {
    source.copySlots(addSlots(source.length()));
  }

  @Override
  final long contentBytes() {
    return (long) length * width;
  }

  @Override
  final ArrowData finish() {
    return finish(0, List.of(), slots.finish(contentBytes()));
  }
}
