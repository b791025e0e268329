package io.bowstring.exchange;

import io.bowstring.catalyst.Iterators;
import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Selection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Writes chunks in {@link ChunkFormat}. Its creator closes it. */
final class ChunkWriter implements AutoCloseable {
  /**
   * Integers are first put this far ahead, so that narrowing them overwrites none that is unread.
   */
  private static final int LEAD = 32;

  private final Layout layout;
  private final BufferAllocator allocator;
  private ArrowBuf buffer;
  private long size;

  ChunkWriter(Layout layout, BufferAllocator allocator) {
    this.layout = layout;
    this.allocator = allocator;
    buffer = allocator.getEmpty();
  }

  /**
   * A chunk for each selection. They are written together, one array at a time, since their rows
   * lie mixed and only one array fits the cache.
   */
  Iterator<UnsafeRow> write(List<Selection> selections) {
    List<List<byte[]>> parts = new ArrayList<>();
    selections.forEach(unused -> parts.add(new ArrayList<>()));
    for (int i = 0; i < layout.children().size(); i++) {
      int column = i;
      write(layout.child(i), selections.stream().map(rows -> rows.column(column)).toList(), parts);
    }
    return Iterators.map(
        Iterators.upTo(parts.size()), i -> join(selections.get(i).count(), parts.set(i, null)));
  }

  private void write(Layout type, List<ArraySource> arrays, List<List<byte[]>> parts) {
    for (int i = 0; i < arrays.size(); i++) {
      if (arrays.get(i).length() > 0) {
        parts.get(i).add(contentOf(type, arrays.get(i)));
      }
    }
    for (int i = 0; i < type.children().size(); i++) {
      int child = i;
      write(type.child(i), arrays.stream().map(array -> array.child(child)).toList(), parts);
    }
  }

  private UnsafeRow join(int rows, List<byte[]> parts) {
    int fields = layout.children().size();
    int header = ChunkFormat.headerBytes(fields);
    long length = (long) header + Integer.BYTES + ChunkFormat.PADDING;
    for (byte[] part : parts) {
      length += part.length;
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(
                Math.toIntExact(ByteArrayMethods.roundNumberOfBytesToNearestWord(length)))
            .order(ByteOrder.nativeOrder());
    bytes.putLong(1).position(header - Long.BYTES).putLong(ChunkFormat.FIRST_FIELD).putInt(rows);
    parts.forEach(bytes::put);
    UnsafeRow chunk = new UnsafeRow(fields);
    chunk.pointTo(bytes.array(), bytes.capacity());
    return chunk;
  }

  private byte[] contentOf(Layout type, ArraySource array) {
    size = 0;
    long[] validity = array.validity();
    Platform.putByte(null, add(1), (byte) (validity == null ? 0 : 1));
    if (validity != null) {
      writeBits(validity, array.length());
    }
    switch (type.kind()) {
      case BOOLEAN -> writeBits(array.booleans(), array.length());
      case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, DECIMAL -> writeSlots(type, array);
      case STRING, BINARY -> array.copyBytes(add(writeSizes(array.sizes())));
      case ARRAY, MAP -> writeSizes(array.sizes());
      default -> {}
    }
    byte[] bytes = new byte[Math.toIntExact(size)];
    Platform.copyMemory(null, buffer.memoryAddress(), bytes, Platform.BYTE_ARRAY_OFFSET, size);
    return bytes;
  }

  private void writeBits(long[] bits, int count) {
    long length = ArrowView.bitmapBytes(count);
    Platform.copyMemory(bits, Platform.LONG_ARRAY_OFFSET, null, add(length), length);
  }

  private void writeSlots(Layout type, ArraySource array) {
    int width = type.kind().width();
    long length = (long) array.length() * width;
    if (ChunkFormat.holdsIntegers(type)) {
      array.copySlots(reserve(LEAD + length) + LEAD);
      narrow(array.length(), width);
    } else {
      array.copySlots(add(length));
    }
  }

  /** Returns their sum. */
  private long writeSizes(int[] sizes) {
    long length = (long) sizes.length * Integer.BYTES;
    Platform.copyMemory(
        sizes, Platform.INT_ARRAY_OFFSET, null, reserve(LEAD + length) + LEAD, length);
    narrow(sizes.length, Integer.BYTES);
    return ChunkFormat.sum(sizes);
  }

  /** Adds the integers that lie {@link #LEAD} bytes ahead, one in every {@code stride} bytes. */
  private void narrow(int count, int stride) {
    long start = buffer.memoryAddress() + size;
    long source = start + LEAD;
    long end = source + (long) count * stride;
    int unused = Math.max(0, Long.SIZE - Byte.SIZE * stride);
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (long at = source; at < end; at += stride) {
      long value = Platform.getLong(null, at) << unused >> unused;
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    int width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(greatest - least)) / Byte.SIZE;
    Platform.putByte(null, start, (byte) width);
    Platform.putLong(null, start + 1, least);
    long target = start + 1 + Long.BYTES;
    for (long at = source; width > 0 && at < end; at += stride, target += width) {
      Platform.putLong(null, target, Platform.getLong(null, at) - least);
    }
    size += target - start;
  }

  /** The address of the end, once so many more bytes fit. */
  private long reserve(long more) {
    long needed = size + more + ArraySource.SLACK;
    if (needed > buffer.capacity()) {
      ArrowBuf larger = allocator.buffer(needed + needed / 2);
      Platform.copyMemory(null, buffer.memoryAddress(), null, larger.memoryAddress(), size);
      buffer.close();
      buffer = larger;
    }
    return buffer.memoryAddress() + size;
  }

  private long add(long more) {
    long address = reserve(more);
    size += more;
    return address;
  }

  @Override
  public void close() {
    buffer.close();
  }
}
