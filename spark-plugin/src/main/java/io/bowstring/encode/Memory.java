package io.bowstring.encode;

import org.apache.spark.unsafe.Platform;

/** Bytes on the heap, or native ones if {@code base} is null, addressed as by {@link Platform}. */
record Memory(Object base, long offset) {
  /** How far {@link #copyShort} may write past the end of its value. */
  static final int SLACK = 16;

  private static final int SHORT_COPY = 64;

  static Memory at(long address) {
    return new Memory(null, address);
  }

  /** Copies one value. Most are so short that a call to memcpy would cost more than the copy. */
  static void copyValue(Object base, long offset, long target, int length) {
    if (length > SHORT_COPY) {
      Platform.copyMemory(base, offset, null, target, length);
    } else if (length >= Long.BYTES) {
      int last = length - Long.BYTES;
      for (int i = 0; i < last; i += Long.BYTES) {
        Platform.putLong(null, target + i, Platform.getLong(base, offset + i));
      }
      Platform.putLong(null, target + last, Platform.getLong(base, offset + last));
    } else if (length >= Integer.BYTES) {
      int last = length - Integer.BYTES;
      Platform.putInt(null, target, Platform.getInt(base, offset));
      Platform.putInt(null, target + last, Platform.getInt(base, offset + last));
    } else {
      for (int i = 0; i < length; i++) {
        Platform.putByte(null, target + i, Platform.getByte(base, offset + i));
      }
    }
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
}
