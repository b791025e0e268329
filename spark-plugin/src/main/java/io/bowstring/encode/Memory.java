package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import org.apache.spark.unsafe.Platform;

/** Bytes on the heap, or native ones if {@code base} is null, addressed as by {@link Platform}. */
record Memory(Object base, long offset) {
  /** How far {@link #copyShort} may write past the end of its value. */
  static final int SLACK = ArraySource.SLACK;

  static Memory at(long address) {
    return new Memory(null, address);
  }

  /** Copies {@link #SLACK} bytes without a branch, from an array that is padded to allow it. */
  static void copyShort(byte[] source, int index, long target) {
    long offset = (long) Platform.BYTE_ARRAY_OFFSET + index;
    Platform.putLong(null, target, Platform.getLong(source, offset));
    Platform.putLong(null, target + Long.BYTES, Platform.getLong(source, offset + Long.BYTES));
  }

  int intAt(int index) {
    return Platform.getInt(base, offset + 4L * index);
  }

  static Memory of(long[] words) {
    return new Memory(words, Platform.LONG_ARRAY_OFFSET);
  }
}
