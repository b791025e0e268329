package io.bowstring.parquet;

import io.bowstring.vector.Bits;

/** A repetition and a definition level for each entry of a leaf. */
final class Levels {
  byte[] repetitions = new byte[Bytes.SLACK];
  byte[] definitions = new byte[Bytes.SLACK];
  int count;

  /** How many entries have a value. */
  int present;

  void reserve(long entries) {
    repetitions = Bytes.withRoom(repetitions, entries);
    definitions = Bytes.withRoom(definitions, entries);
  }

  /** Appends entries of {@code page}, and returns how many of them have a value. */
  int append(Levels page, int from, int more, int maxDefinition) {
    reserve((long) count + more);
    System.arraycopy(page.repetitions, from, repetitions, count, more);
    System.arraycopy(page.definitions, from, definitions, count, more);
    int values = more;
    if (page.present < page.count) {
      for (int i = from; i < from + more; i++) {
        values -= (page.definitions[i] - maxDefinition) >>> 31;
      }
    }
    count += more;
    present += values;
    return values;
  }

  /** The first entry from {@code from} on that repeats at most at {@code level}, or the end. */
  int next(int from, int level) {
    // Adding this sets the top bit of each level that is higher.
    long lift = (Byte.MAX_VALUE - level) * Bits.LOW_BITS;
    for (int entry = from; entry < count; entry += Long.BYTES) {
      long found = ~(Bytes.getLong(repetitions, entry) + lift) & Bits.LOW_BITS << 7;
      if (found != 0) {
        return Math.min(count, entry + Long.numberOfTrailingZeros(found) / Byte.SIZE);
      }
    }
    return count;
  }
}
