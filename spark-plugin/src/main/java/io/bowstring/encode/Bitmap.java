package io.bowstring.encode;

import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Region;
import org.apache.spark.unsafe.Platform;

/** A bitmap whose bits are set until cleared, so a column without nulls never touches it. */
final class Bitmap {
  // Multiplying gathers the low bit of each of eight bytes into the top byte.
  private static final long GATHER = 0x0102040810204080L;
  private static final long LOW_BITS = 0x0101010101010101L;

  private final GrowableBuffer buffer;
  private int words;

  Bitmap(BufferSet buffers) {
    buffer = buffers.newBuffer();
  }

  private long cover(long bits) {
    int needed = (int) ((bits + 63) >>> 6);
    if (needed > words) {
      long address = buffer.reserve(8L * needed);
      for (; words < needed; words++) {
        Platform.putLong(null, address + 8L * words, -1L);
      }
    }
    return buffer.address();
  }

  private long word(int index) {
    return Platform.getLong(null, buffer.address() + 8L * index);
  }

  /** Clears the bits of {@code mask}, shifted up to bit {@code at}. */
  void clearMask(int at, long mask) {
    if (mask == 0) {
      return;
    }
    long address = cover((long) at + Long.SIZE - Long.numberOfLeadingZeros(mask));
    int index = at >>> 6;
    Platform.putLong(null, address + 8L * index, word(index) & ~(mask << at));
    long carried = mask >>> 1 >>> (63 - (at & 63));
    if (carried != 0) {
      Platform.putLong(null, address + 8L * index + 8, word(index + 1) & ~carried);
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
        mask |= (((Platform.getLong(base, start + done + i) & LOW_BITS) * GATHER) >>> 56) << i;
      }
      for (; i < chunk; i++) {
        mask |= (Platform.getByte(base, start + done + i) & 1L) << i;
      }
      clearMask(at + done, (mask ^ flip) & lowBits(chunk));
    }
  }

  /** Copies {@code count} bits of the Arrow bitmap at {@code source}. */
  void copyBits(int at, long source, int from, int count) {
    // 56 bits at a time, so that a chunk at any bit offset lies within one word.
    for (int done = 0; done < count; done += 56) {
      int chunk = Math.min(56, count - done);
      int shift = (from + done) & 7;
      long first = source + ((from + done) >>> 3);
      long bits = 0;
      if (count - done >= Long.SIZE) {
        bits = Platform.getLong(null, first);
      } else {
        for (int i = 0; 8 * i < shift + chunk; i++) {
          bits |= (Platform.getByte(null, first + i) & 0xFFL) << (8 * i);
        }
      }
      clearMask(at + done, ~(bits >>> shift) & lowBits(chunk));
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
      long found = (word(bit >>> 6) ^ flip) >>> bit;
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
        Platform.putLong(null, buffer.address() + 8L * words, word(words) | (-1L << length));
        words++;
      }
    }
  }

  int countClear() {
    int clear = 0;
    for (int i = 0; i < words; i++) {
      clear += Long.bitCount(~word(i));
    }
    return clear;
  }

  /** The first {@code length} bits, padded with zeros. Only a truncation may follow. */
  Region finish(int length) {
    cover(length);
    clear(length, -length & 7);
    return buffer.finish(ArrowView.bitmapBytes(length));
  }
}
