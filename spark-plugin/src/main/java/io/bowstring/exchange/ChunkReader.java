package io.bowstring.exchange;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Reads one chunk in {@link ChunkFormat}, from its start to its end. */
final class ChunkReader {
  private final byte[] bytes;
  private final long end;
  private long position;

  private ChunkReader(UnsafeRow chunk) {
    bytes = (byte[]) chunk.getBaseObject();
    position = chunk.getBaseOffset() + ChunkFormat.headerBytes(chunk.numFields());
    end = chunk.getBaseOffset() + chunk.getSizeInBytes() - ChunkFormat.PADDING;
  }

  /** Appends all rows of the chunk, and returns how many they are. */
  static int append(UnsafeRow chunk, Layout layout, BatchEncoder batch) {
    ChunkReader reader = new ChunkReader(chunk);
    int rows = Platform.getInt(reader.bytes, reader.take(Integer.BYTES));
    batch.appendWhole(column -> reader.new Array(layout.child(column), rows), rows);
    return rows;
  }

  private long take(long count) {
    if (count < 0 || count > end - position) {
      throw new IllegalStateException(
          "A column chunk from the shuffle is damaged: it ends too soon");
    }
    position += count;
    return position - count;
  }

  private final class Array implements ArraySource {
    private final Layout layout;
    private final int length;
    private long content;

    Array(Layout layout, int length) {
      this.layout = layout;
      this.length = requireNotNegative(length);
    }

    private static int requireNotNegative(int size) {
      if (size < 0) {
        throw new IllegalStateException("A column chunk from the shuffle is damaged: size " + size);
      }
      return size;
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public long[] validity() {
      return Platform.getByte(bytes, take(1)) == 0 ? null : booleans();
    }

    @Override
    public long[] booleans() {
      long count = ArrowView.bitmapBytes(length);
      long source = take(count);
      long[] bits = new long[(int) ((count + 7) >>> 3)];
      Platform.copyMemory(bytes, source, bits, Platform.LONG_ARRAY_OFFSET, count);
      return bits;
    }

    @Override
    public void copySlots(long address) {
      int stride = layout.kind().width();
      long count = (long) length * stride;
      if (!ChunkFormat.holdsIntegers(layout)) {
        Platform.copyMemory(bytes, take(count), null, address, count);
        return;
      }
      int width = Platform.getByte(bytes, take(1));
      long least = Platform.getLong(bytes, take(Long.BYTES));
      long mask = maskOf(width);
      long source = take((long) length * width);
      byte[] chunk = bytes;
      for (long at = address; at < address + count; at += stride, source += width) {
        long value = least + (Platform.getLong(chunk, source) & mask);
        // What does not belong to this slot falls on later ones, or on the buffer's slack.
        Platform.putLong(null, at, value);
        if (stride > Long.BYTES) {
          Platform.putLong(null, at + Long.BYTES, value >> (Long.SIZE - 1));
        }
      }
    }

    private static long maskOf(int width) {
      return width >= Long.BYTES ? -1 : (1L << (Byte.SIZE * width)) - 1;
    }

    @Override
    public int[] sizes() {
      int width = Platform.getByte(bytes, take(1));
      long least = Platform.getLong(bytes, take(Long.BYTES));
      long mask = maskOf(width);
      long source = take((long) length * width);
      byte[] chunk = bytes;
      int[] sizes = new int[length];
      for (int i = 0; i < sizes.length; i++, source += width) {
        sizes[i] = requireNotNegative((int) (least + (Platform.getLong(chunk, source) & mask)));
      }
      content = ChunkFormat.sum(sizes);
      return sizes;
    }

    @Override
    public void copyBytes(long address) {
      Platform.copyMemory(bytes, take(content), null, address, content);
    }

    @Override
    public ArraySource child(int index) {
      boolean isList = layout.kind() == Layout.Kind.ARRAY || layout.kind() == Layout.Kind.MAP;
      return new Array(layout.child(index), isList ? Math.toIntExact(content) : length);
    }
  }
}
