package io.bowstring.pickle;

import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Checks text faster than Spark does, where it is ASCII. */
final class Text {
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Text() {}

  static boolean isValid(UTF8String value) {
    return isAscii(value.getBaseObject(), value.getBaseOffset(), value.numBytes())
        || value.isValid();
  }

  private static boolean isAscii(Object base, long start, int length) {
    long end = start + length;
    long bits = 0;
    if (length >= Long.BYTES) {
      for (long at = start; at + Long.BYTES < end; at += Long.BYTES) {
        bits |= Platform.getLong(base, at);
      }
      bits |= Platform.getLong(base, end - Long.BYTES);
    } else {
      for (long at = start; at < end; at++) {
        bits |= Platform.getByte(base, at);
      }
    }
    return (bits & HIGH_BITS) == 0;
  }
}
