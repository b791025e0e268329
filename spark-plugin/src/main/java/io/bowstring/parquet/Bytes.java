package io.bowstring.parquet;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.Region;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;

/** Arrays that are reused, and words within them. Callers check the bounds of a whole loop. */
final class Bytes {
  static final long START = Platform.BYTE_ARRAY_OFFSET;

  /** Every array is this much longer than its content, so that loops can move whole words. */
  static final int SLACK = ArraySource.SLACK;

  private Bytes() {}

  /** The array, or a longer copy that holds {@code size} bytes. */
  static byte[] withRoom(byte[] array, long size) {
    if (size + SLACK <= array.length) {
      return array;
    }
    long limit = ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH;
    Undecodable.unless(size + SLACK <= limit, "an array of over 2 GiB");
    return Arrays.copyOf(array, (int) Math.min(size + size / 4 + SLACK, limit));
  }

  static int getInt(byte[] array, long at) {
    return Platform.getInt(array, START + at);
  }

  static long getLong(byte[] array, long at) {
    return Platform.getLong(array, START + at);
  }

  static void putInt(byte[] array, long at, int value) {
    Platform.putInt(array, START + at, value);
  }

  static void putLong(byte[] array, long at, long value) {
    Platform.putLong(array, START + at, value);
  }

  static Region region(long at, long length) {
    return new Region(START + at, length);
  }
}
