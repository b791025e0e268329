package io.bowstring.parquet;

import java.util.Arrays;

/** Parquet's mixture of repeated and bit-packed runs, which holds levels, ids and booleans. */
final class HybridDecoder {
  private final PageBytes in;
  private final int width;
  private final long mask;
  private int left;
  private boolean isRepeated;
  private int value;
  private long bit;

  HybridDecoder(PageBytes in, int width) {
    Undecodable.unless(width <= Integer.SIZE, "values of over 32 bits");
    this.in = in;
    this.width = width;
    mask = (1L << width) - 1;
    if (width == 0) {
      isRepeated = true;
      left = Integer.MAX_VALUE;
    }
  }

  private void startRun() {
    long header = in.readVarying();
    isRepeated = (header & 1) == 0;
    long count = isRepeated ? header >>> 1 : (header >>> 1) * Byte.SIZE;
    Undecodable.unless(header >> 31 == 0 && count > 0 && count <= Integer.MAX_VALUE, "a bad run");
    left = (int) count;
    if (isRepeated) {
      int bytes = (width + 7) / Byte.SIZE;
      value = (int) (Bytes.getLong(in.array, in.take(bytes)) & ((1L << (Byte.SIZE * bytes)) - 1));
    } else {
      bit = (long) Byte.SIZE * in.take(count / Byte.SIZE * width);
    }
  }

  private int next(int wanted) {
    if (left == 0) {
      startRun();
    }
    int count = Math.min(left, wanted);
    left -= count;
    return count;
  }

  void read(int[] out, int count) {
    for (int done = 0; done < count; ) {
      int end = done + next(count - done);
      if (isRepeated) {
        Arrays.fill(out, done, end, value);
      } else {
        unpack(out, done, end);
      }
      done = end;
    }
  }

  private void unpack(int[] out, int from, int to) {
    byte[] array = in.array;
    long at = bit;
    for (int i = from; i < to; i++, at += width) {
      out[i] = (int) (Bytes.getLong(array, at >>> 3) >>> (at & 7) & mask);
    }
    bit = at;
  }

  /** Reads values of at most {@code max}, and returns how many equal it. */
  int read(byte[] out, int count, int max) {
    int atMax = 0;
    for (int done = 0; done < count; ) {
      int end = done + next(count - done);
      if (isRepeated) {
        Undecodable.unless(value >= 0 && value <= max, "a level out of range");
        Arrays.fill(out, done, end, (byte) value);
        atMax += value == max ? end - done : 0;
      } else {
        atMax += unpack(out, done, end, max);
      }
      done = end;
    }
    return atMax;
  }

  private int unpack(byte[] out, int from, int to, int max) {
    byte[] array = in.array;
    long at = bit;
    int below = 0;
    int above = 0;
    for (int i = from; i < to; i++, at += width) {
      int level = (int) (Bytes.getLong(array, at >>> 3) >>> (at & 7) & mask);
      out[i] = (byte) level;
      below += (level - max) >>> 31;
      above |= max - level;
    }
    Undecodable.unless(above >= 0, "a level out of range");
    bit = at;
    return to - from - below;
  }
}
