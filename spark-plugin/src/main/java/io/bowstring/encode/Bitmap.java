package io.bowstring.encode;

import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Bits;
import io.bowstring.vector.Region;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;

/**
 * A bitmap whose bits are set until cleared, so a column without nulls never touches it. It stays
 * on the heap until it is finished: encoders read it back, and a worker can write to a placed
 * buffer.
 */
final class Bitmap {
  private final GrowableBuffer buffer;
  private long[] bits = new long[0];
  private int words;

  Bitmap(BufferSet buffers) {
    buffer = buffers.newBuffer();
  }

  private void cover(long count) {
    int needed = (int) ((count + 63) >>> 6);
    if (needed > words) {
      if (needed > bits.length) {
        bits = Arrays.copyOf(bits, Math.max(needed, 2 * bits.length));
      }
      Arrays.fill(bits, words, needed, -1L);
      words = needed;
    }
  }

  /** Clears the bits of {@code mask}, shifted up to bit {@code at}. */
  void clearMask(int at, long mask) {
    if (mask == 0) {
      return;
    }
    cover((long) at + Long.SIZE - Long.numberOfLeadingZeros(mask));
    int index = at >>> 6;
    bits[index] &= ~(mask << at);
    long carried = mask >>> 1 >>> (63 - (at & 63));
    if (carried != 0) {
      bits[index + 1] &= ~carried;
    }
  }

  void clear(int at, int count) {
    for (int done = 0; done < count; done += Long.SIZE) {
      clearMask(at + done, lowBits(count - done));
    }
  }

  /** Clears one bit for each byte, 0 or 1, that equals {@code value}. */
  void clearWhereBytesEqual(int at, Memory bytes, int from, int count, int value) {
    Object base = bytes.base();
    long start = bytes.offset() + from;
    long flip = value == 0 ? -1L : 0L;
    for (int done = 0; done < count; done += Long.SIZE) {
      int chunk = Math.min(Long.SIZE, count - done);
      long mask = 0;
      int i = 0;
      for (; i + 8 <= chunk; i += 8) {
        mask |= (long) Bits.ofBytes(Platform.getLong(base, start + done + i)) << i;
      }
      for (; i < chunk; i++) {
        mask |= (Platform.getByte(base, start + done + i) & 1L) << i;
      }
      clearMask(at + done, (mask ^ flip) & lowBits(chunk));
    }
  }

  /** Copies {@code count} bits of the Arrow bitmap at {@code source}. */
  void copyBits(int at, Memory source, int from, int count) {
    // 56 bits at a time, so that a chunk at any bit offset lies within one word.
    for (int done = 0; done < count; done += 56) {
      int chunk = Math.min(56, count - done);
      int shift = (from + done) & 7;
      long first = source.offset() + ((from + done) >>> 3);
      long word = 0;
      if (count - done >= Long.SIZE) {
        word = Platform.getLong(source.base(), first);
      } else {
        for (int i = 0; 8 * i < shift + chunk; i++) {
          word |= (Platform.getByte(source.base(), first + i) & 0xFFL) << (8 * i);
        }
      }
      clearMask(at + done, ~(word >>> shift) & lowBits(chunk));
    }
  }

  private static long lowBits(int count) {
    return count >= Long.SIZE ? -1L : (1L << count) - 1;
  }

  /** The first clear bit from {@code from}, or {@code end}. */
  int nextClear(int from, int end) {
    int bit = next(from, end, -1L);
    return bit >= (long) words << 6 ? end : bit;
  }

  /** The first set bit from {@code from}, or {@code end}. */
  int nextSet(int from, int end) {
    return next(from, end, 0L);
  }

  private int next(int from, int end, long flip) {
    int bit = from;
    while (bit < end && bit >>> 6 < words) {
      long found = (bits[bit >>> 6] ^ flip) >>> bit;
      if (found != 0) {
        return Math.min(end, bit + Long.numberOfTrailingZeros(found));
      }
      bit = (bit | 63) + 1;
    }
    return Math.min(bit, end);
  }

  /** Sets every bit from {@code length} on. */
  void truncate(int length) {
    if (length >>> 6 < words) {
      words = length >>> 6;
      if ((length & 63) != 0) {
        bits[words++] |= -1L << length;
      }
    }
  }

  int countClear() {
    int clear = 0;
    for (int i = 0; i < words; i++) {
      clear += Long.bitCount(~bits[i]);
    }
    return clear;
  }

  /** The first {@code length} bits, padded with zeros. Only a truncation may follow. */
  Region finish(int length) {
    cover(length);
    clear(length, -length & 7);
    long bytes = ArrowView.bitmapBytes(length);
    if (bytes > 0) {
      Platform.copyMemory(bits, Platform.LONG_ARRAY_OFFSET, null, buffer.reserve(bytes), bytes);
    }
    return buffer.finish(bytes);
  }
}
