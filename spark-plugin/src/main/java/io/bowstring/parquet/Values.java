package io.bowstring.parquet;

import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Region;

/** The values of one leaf that are not null, in Arrow's form, until they become an array. */
abstract class Values {
  byte[] data = new byte[Bytes.SLACK];
  int count;

  /** An empty one of the same kind. */
  abstract Values another();

  abstract void readPlain(PageBytes in, int more);

  /** Appends the entries of a dictionary of the same kind. The ids have been checked. */
  abstract void gather(Values dictionary, int[] ids, int more);

  /** Moves each value to its slot. The array is valid until more values are read. */
  abstract ArrowData finish(Slots slots);

  /** Puts the validity bitmap after {@code used} bytes of the data. */
  final Region appendValidity(Slots slots, long used) {
    long bytes = slots.validityBytes();
    data = Bytes.withRoom(data, used + bytes);
    return slots.writeValidity(data, used);
  }
}
