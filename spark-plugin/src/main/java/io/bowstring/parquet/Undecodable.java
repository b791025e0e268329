package io.bowstring.parquet;

/** Gives a file to Spark's reader, which has the values or the error for it. */
final class Undecodable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Undecodable(String reason) {
    super(reason, null, false, false);
  }

  static void unless(boolean condition, String reason) {
    if (!condition) {
      throw new Undecodable(reason);
    }
  }
}
