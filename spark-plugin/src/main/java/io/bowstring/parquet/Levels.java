package io.bowstring.parquet;

import io.bowstring.vector.Bits;
import java.util.Arrays;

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

  /**
   * Whether another leaf below the struct at {@code place} tells the same of that struct, and of
   * all that is above it.
   */
  boolean agreesWith(Levels other, Place place) {
    if (count == other.count && Arrays.equals(repetitions, 0, count, other.repetitions, 0, count)) {
      int unequal = Arrays.mismatch(definitions, 0, count, other.definitions, 0, count);
      int differences = 0;
      for (int i = unequal < 0 ? count : unequal; i < count; i++) {
        differences |=
            Math.min(definitions[i], place.valid()) ^ Math.min(other.definitions[i], place.valid());
      }
      return differences == 0;
    }
    int mine = 0;
    int theirs = 0;
    while (mine < count
        && theirs < other.count
        && repetitions[mine] == other.repetitions[theirs]
        && Math.min(definitions[mine], place.valid())
            == Math.min(other.definitions[theirs], place.valid())) {
      mine = next(mine + 1, place.repetition());
      theirs = other.next(theirs + 1, place.repetition());
    }
    return mine == count && theirs == other.count;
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
