package io.bowstring.vector;

import org.apache.spark.unsafe.Platform;

/** Copies single values. Most are so short that a call to memcpy would cost more than the copy. */
public final class Copies {
  private static final int SHORT_COPY = 64;

  private Copies() {}

  /**
   * Without a branch for most values, since it may read and write {@link ArraySource#SLACK} more.
   */
  public static void withSlack(
      Object base, long offset, Object targetBase, long target, long length) {
    copySixteen(base, offset, targetBase, target);
    if (length > SHORT_COPY) {
      Platform.copyMemory(base, offset, targetBase, target, length);
    } else {
      for (int done = ArraySource.SLACK; done < (int) length; done += ArraySource.SLACK) {
        copySixteen(base, offset + done, targetBase, target + done);
      }
    }
  }

  private static void copySixteen(Object base, long offset, Object targetBase, long target) {
    long first = Platform.getLong(base, offset);
    long second = Platform.getLong(base, offset + Long.BYTES);
    Platform.putLong(targetBase, target, first);
    Platform.putLong(targetBase, target + Long.BYTES, second);
  }

  public static void toNative(Object base, long offset, long target, long length) {
    if (length > SHORT_COPY) {
      Platform.copyMemory(base, offset, null, target, length);
    } else if (length >= Long.BYTES) {
      int last = (int) length - Long.BYTES;
      for (int i = 0; i < last; i += Long.BYTES) {
        Platform.putLong(null, target + i, Platform.getLong(base, offset + i));
      }
      Platform.putLong(null, target + last, Platform.getLong(base, offset + last));
    } else if (length >= Integer.BYTES) {
      long last = length - Integer.BYTES;
      Platform.putInt(null, target, Platform.getInt(base, offset));
      Platform.putInt(null, target + last, Platform.getInt(base, offset + last));
    } else if (length > 0) {
      Platform.putByte(null, target, Platform.getByte(base, offset));
      Platform.putByte(null, target + length / 2, Platform.getByte(base, offset + length / 2));
      Platform.putByte(null, target + length - 1, Platform.getByte(base, offset + length - 1));
    }
  }
}
