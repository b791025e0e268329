package io.bowstring.vector;

import org.apache.spark.unsafe.Platform;

/**
 * Ranges of a segmented array. They start at entries {@code from} to {@code to} of {@code starts},
 * and have one value each if {@code counts} is null.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record GatheredArray(
    SegmentedArray array, long[] starts, int[] counts, int from, int to, int length)
    implements ArraySource {
  private int countOf(int range) {
    return counts == null ? 1 : counts[range];
  }

  @Override
  public long[] validity() {
    return array.hasNulls ? bits(array.validity) : null;
  }

  @Override
  public long[] booleans() {
    return bits(array.slots);
  }

  private long[] bits(long[] bitmaps) {
    long[] bits = new long[(int) ((length + 63L) >>> 6)];
    int at = 0;
    for (int range = from; range < to; range++) {
      int segment = Segments.segmentOf(starts[range]);
      long[] block = array.blocks[segment];
      long bitmap = bitmaps[segment];
      int row = Segments.rowOf(starts[range]);
      for (int end = row + countOf(range); row < end; row++, at++) {
        long bit = bitmap == 0 ? 1 : Platform.getByte(block, bitmap + (row >>> 3)) >> (row & 7) & 1;
        bits[at >>> 6] |= bit << at;
      }
    }
    return bits;
  }

  @Override
  public void copySlots(long address) {
    int width = array.layout.kind().width();
    if (counts != null) {
      copyRangesOfSlots(address, width);
    } else if (width == Long.BYTES) {
      copyLongs(address);
    } else if (width == Integer.BYTES) {
      copyInts(address);
    } else if (width == 2 * Long.BYTES) {
      copyPairsOfLongs(address);
    } else {
      copyRangesOfSlots(address, width);
    }
  }

  private void copyLongs(long address) {
    long[][] blocks = array.blocks;
    long[] slots = array.slots;
    for (int i = from; i < to; i++, address += Long.BYTES) {
      int segment = Segments.segmentOf(starts[i]);
      long source = slots[segment] + 8L * Segments.rowOf(starts[i]);
      Platform.putLong(null, address, Platform.getLong(blocks[segment], source));
    }
  }

  private void copyInts(long address) {
    long[][] blocks = array.blocks;
    long[] slots = array.slots;
    for (int i = from; i < to; i++, address += Integer.BYTES) {
      int segment = Segments.segmentOf(starts[i]);
      long source = slots[segment] + 4L * Segments.rowOf(starts[i]);
      Platform.putInt(null, address, Platform.getInt(blocks[segment], source));
    }
  }

  private void copyPairsOfLongs(long address) {
    long[][] blocks = array.blocks;
    long[] slots = array.slots;
    for (int i = from; i < to; i++, address += 2 * Long.BYTES) {
      int segment = Segments.segmentOf(starts[i]);
      long source = slots[segment] + 16L * Segments.rowOf(starts[i]);
      Platform.putLong(null, address, Platform.getLong(blocks[segment], source));
      Platform.putLong(null, address + 8, Platform.getLong(blocks[segment], source + 8));
    }
  }

  private void copyRangesOfSlots(long address, int width) {
    for (int range = from; range < to; range++) {
      int segment = Segments.segmentOf(starts[range]);
      long source = array.slots[segment] + (long) width * Segments.rowOf(starts[range]);
      long bytes = (long) width * countOf(range);
      Copies.withSlack(array.blocks[segment], source, null, address, bytes);
      address += bytes;
    }
  }

  /** Those of lists are of 32 bits. */
  private long offset(int segment, int row) {
    long[] block = array.blocks[segment];
    return array.children.length == 0
        ? Platform.getLong(block, array.slots[segment] + 8L * row)
        : Platform.getInt(block, array.slots[segment] + 4L * row);
  }

  @Override
  public int[] sizes() {
    int[] sizes = new int[length];
    if (counts == null && array.children.length == 0) {
      return sizesOfSingleValues(sizes);
    }
    int at = 0;
    for (int range = from; range < to; range++) {
      int segment = Segments.segmentOf(starts[range]);
      int row = Segments.rowOf(starts[range]);
      for (int end = row + countOf(range); row < end; row++) {
        sizes[at++] = (int) (offset(segment, row + 1) - offset(segment, row));
      }
    }
    return sizes;
  }

  /** So short a loop keeps many cache misses in flight. */
  private int[] sizesOfSingleValues(int[] sizes) {
    long[][] blocks = array.blocks;
    long[] slots = array.slots;
    for (int i = 0; i < sizes.length; i++) {
      int segment = Segments.segmentOf(starts[from + i]);
      long[] block = blocks[segment];
      long at = slots[segment] + 8L * Segments.rowOf(starts[from + i]);
      sizes[i] = (int) (Platform.getLong(block, at + Long.BYTES) - Platform.getLong(block, at));
    }
    return sizes;
  }

  @Override
  public void copyBytes(long address) {
    for (int range = from; range < to; range++) {
      int segment = Segments.segmentOf(starts[range]);
      int row = Segments.rowOf(starts[range]);
      long first = offset(segment, row);
      long bytes = offset(segment, row + countOf(range)) - first;
      Copies.withSlack(array.blocks[segment], array.bytes[segment] + first, null, address, bytes);
      address += bytes;
    }
  }

  @Override
  public ArraySource child(int index) {
    Layout.Kind kind = array.layout.kind();
    if (kind != Layout.Kind.ARRAY && kind != Layout.Kind.MAP) {
      return new GatheredArray(array.children[index], starts, counts, from, to, length);
    }
    long[] firsts = new long[to - from];
    int[] elements = new int[to - from];
    long total = 0;
    for (int range = from; range < to; range++) {
      int segment = Segments.segmentOf(starts[range]);
      int row = Segments.rowOf(starts[range]);
      int first = (int) offset(segment, row);
      firsts[range - from] = Segments.id(segment, first);
      elements[range - from] = (int) offset(segment, row + countOf(range)) - first;
      total += elements[range - from];
    }
    return new GatheredArray(
        array.children[0], firsts, elements, 0, to - from, Math.toIntExact(total));
  }
}
