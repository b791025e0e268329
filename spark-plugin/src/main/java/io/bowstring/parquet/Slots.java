package io.bowstring.parquet;

import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Bits;
import io.bowstring.vector.Region;

/** How many slots one array has in a batch, and which of them are null. */
final class Slots {
  private byte[] bits = new byte[Bytes.SLACK];
  private int count;
  private int nulls;

  int count() {
    return count;
  }

  int nulls() {
    return nulls;
  }

  /** 1 unless the slot is null. Only for an array that has nulls. */
  int bit(int slot) {
    return bits[slot >>> 3] >> (slot & 7) & 1;
  }

  long validityBytes() {
    return nulls == 0 ? 0 : ArrowView.bitmapBytes(count);
  }

  Region writeValidity(byte[] target, long at) {
    System.arraycopy(bits, 0, target, (int) at, (int) validityBytes());
    return Bytes.region(at, validityBytes());
  }

  /** Slots without nulls. */
  void set(int slots) {
    count = slots;
    nulls = 0;
  }

  /** Finds them among the levels of a leaf that lies at {@code leaf}. */
  void find(Levels levels, Place place, Place leaf) {
    if (place.repetition() == leaf.repetition() && levels.present == levels.count) {
      set(levels.count);
      return;
    }
    bits = Bytes.withRoom(bits, ArrowView.bitmapBytes(levels.count));
    if (leaf.repetition() == 0) {
      findInEachEntry(levels, place.valid());
    } else {
      findInSomeEntries(levels, place);
    }
  }

  private void findInEachEntry(Levels levels, int valid) {
    count = levels.count;
    nulls = count;
    for (int first = 0; first < count; first += Byte.SIZE) {
      int mask = atLeast(Bytes.getLong(levels.definitions, first), valid) & within(levels, first);
      bits[first >>> 3] = (byte) mask;
      nulls -= Integer.bitCount(mask);
    }
  }

  /** Eight entries at a time, which are mostly all slots or none. */
  private void findInSomeEntries(Levels levels, Place place) {
    long word = 0;
    int slots = 0;
    int valid = 0;
    for (int first = 0; first < levels.count; first += Byte.SIZE) {
      long definitions = Bytes.getLong(levels.definitions, first);
      int isSlot =
          ~atLeast(Bytes.getLong(levels.repetitions, first), place.repetition() + 1)
              & atLeast(definitions, place.exists())
              & within(levels, first);
      int isValid = atLeast(definitions, place.valid()) & isSlot;
      int found = Integer.bitCount(isSlot);
      long added = isValid == isSlot ? (1 << found) - 1 : select(isValid, isSlot);
      word |= added << (slots & 7);
      Bytes.putLong(bits, slots >>> 3, word);
      word >>>= (slots & 7) + found & Byte.SIZE;
      slots += found;
      valid += Integer.bitCount(isValid);
    }
    count = slots;
    nulls = slots - valid;
  }

  /** A bit for each of eight levels. */
  private static int atLeast(long levels, int least) {
    // Adding this sets the top bit of each level that is high enough.
    return Bits.ofBytes((levels + (0x80 - least) * Bits.LOW_BITS) >>> 7);
  }

  /** A bit for each of the eight entries from {@code first} on that exists. */
  private static int within(Levels levels, int first) {
    return 0xFF >> Math.max(0, first + Byte.SIZE - levels.count);
  }

  /** The bits of {@code values} where {@code mask} has one, moved together. */
  private static int select(int values, int mask) {
    int selected = 0;
    for (int left = mask, at = 0; left != 0; left &= left - 1, at++) {
      selected |= (values >>> Integer.numberOfTrailingZeros(left) & 1) << at;
    }
    return selected;
  }
}
