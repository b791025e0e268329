package io.bowstring.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.parquet.bytes.BytesInput;

/** A position in part of a page. Nothing is read that {@link #take} has not allowed. */
final class PageBytes {
  final byte[] array;
  private final int limit;
  private int position;

  PageBytes(byte[] array, int position, int limit) {
    Objects.checkFromToIndex(position, limit, array.length - Bytes.SLACK);
    this.array = array;
    this.position = position;
    this.limit = limit;
  }

  static PageBytes of(BytesInput input) throws IOException {
    int size = Math.toIntExact(input.size());
    ByteBuffer buffer = size == 0 ? ByteBuffer.allocate(0) : input.toInputStream().slice(size);
    if (buffer.hasArray()) {
      int start = buffer.arrayOffset() + buffer.position();
      if (buffer.array().length - start - size >= Bytes.SLACK) {
        return new PageBytes(buffer.array(), start, start + size);
      }
    }
    byte[] copy = new byte[Math.addExact(size, Bytes.SLACK)];
    buffer.get(copy, 0, size);
    return new PageBytes(copy, 0, size);
  }

  int remaining() {
    return limit - position;
  }

  /** Passes {@code count} bytes, and returns where they start. */
  int take(long count) {
    Undecodable.unless(count >= 0 && count <= remaining(), "a page that ends too soon");
    position += (int) count;
    return position - (int) count;
  }

  int readByte() {
    return array[take(1)] & 0xFF;
  }

  /** The part that follows its own length. */
  PageBytes readSection() {
    int length = Bytes.getInt(array, take(Integer.BYTES));
    int start = take(length);
    return new PageBytes(array, start, start + length);
  }

  long readVarying() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      long next = readByte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new Undecodable("a number that does not end");
  }

  long readZigZag() {
    long value = readVarying();
    return value >>> 1 ^ -(value & 1);
  }
}
