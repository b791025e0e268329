package io.bowstring.parquet;

import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Bits;
import io.bowstring.vector.Region;
import java.util.Arrays;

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
    // Adding this sets the top bit of each level that is high enough.
    long lift = (0x80 - valid) * Bits.LOW_BITS;
    count = levels.count;
    nulls = count;
    for (int first = 0; first < count; first += Byte.SIZE) {
      int mask = Bits.ofBytes((Bytes.getLong(levels.definitions, first) + lift) >>> 7);
      mask &= 0xFF >> Math.max(0, first + Byte.SIZE - count);
      bits[first >>> 3] = (byte) mask;
      nulls -= Integer.bitCount(mask);
    }
  }

  private void findInSomeEntries(Levels levels, Place place) {
    Arrays.fill(bits, 0, (int) ArrowView.bitmapBytes(levels.count), (byte) 0);
    byte[] definitions = levels.definitions;
    int slots = 0;
    int valid = 0;
    for (int i = 0, end = levels.count; i < end; i = levels.next(i + 1, place.repetition())) {
      if (definitions[i] >= place.exists()) {
        int bit = (place.valid() - 1 - definitions[i]) >>> 31;
        bits[slots >>> 3] |= (byte) (bit << (slots & 7));
        valid += bit;
        slots++;
      }
    }
    count = slots;
    nulls = slots - valid;
  }
}
