package io.bowstring.vector;

import java.util.Arrays;
import java.util.List;

/** Where the buffers of one array lie in each of the {@link Segments}. */
final class SegmentedArray {
  final Layout layout;
  final SegmentedArray[] children;
  long[][] blocks = new long[1][];

  /** 0 for a segment without nulls. */
  long[] validity = new long[1];

  /** Values of a fixed width, or else offsets. */
  long[] slots = new long[1];

  long[] bytes = new long[1];
  boolean hasNulls;

  SegmentedArray(Layout layout) {
    this.layout = layout;
    children = layout.children().stream().map(SegmentedArray::new).toArray(SegmentedArray[]::new);
  }

  void add(int segment, ArrowData array) {
    if (segment == blocks.length) {
      blocks = Arrays.copyOf(blocks, 2 * segment);
      validity = Arrays.copyOf(validity, 2 * segment);
      slots = Arrays.copyOf(slots, 2 * segment);
      bytes = Arrays.copyOf(bytes, 2 * segment);
    }
    List<Region> buffers = array.buffers();
    blocks[segment] = (long[]) array.base();
    if (array.nullCount() > 0 && !buffers.isEmpty()) {
      validity[segment] = buffers.get(0).address();
      hasNulls = true;
    }
    slots[segment] = buffers.size() > 1 ? buffers.get(1).address() : 0;
    bytes[segment] = buffers.size() > 2 ? buffers.get(2).address() : 0;
    for (int i = 0; i < children.length; i++) {
      children[i].add(segment, array.children().get(i));
    }
  }
}
