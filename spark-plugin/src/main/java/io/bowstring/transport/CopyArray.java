package io.bowstring.transport;

/** A heap array to copy native memory through, since Spark's streams take nothing else. */
final class CopyArray {
  private static final int LARGEST = 256 * 1024;

  private byte[] array = new byte[0];

  /** The array, which for a long copy is shorter than {@code bytes}. */
  byte[] forCopyOf(long bytes) {
    if (array.length < Math.min(bytes, LARGEST)) {
      array = new byte[(int) Math.min(2 * bytes, LARGEST)];
    }
    return array;
  }
}
