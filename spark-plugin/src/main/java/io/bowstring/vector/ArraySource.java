package io.bowstring.vector;

/**
 * The values of one array, given out in bulk. Each part is asked for once, in Arrow's order. A null
 * has zeros, no length, and null fields.
 */
public interface ArraySource {
  /** How far past its values a copy may write. */
  int SLACK = 16;

  int length();

  /** A set bit for each value that is not null, or null itself if that is all of them. */
  long[] validity();

  long[] booleans();

  /** Writes values of a fixed width to native memory. */
  void copySlots(long address);

  /** The bytes of each string or binary value, or the elements of each array or map. */
  int[] sizes();

  /** Writes the strings or binary values to native memory, one after another. */
  void copyBytes(long address);

  /** A field, or all elements. */
  ArraySource child(int index);
}
