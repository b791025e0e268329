package io.bowstring.transport;

import java.util.Map;
import java.util.TreeMap;

/** Hands out ranges of offsets, lowest first, so that few pages are ever touched. */
final class FreeList {
  private final TreeMap<Long, Long> endByStart = new TreeMap<>();

  FreeList(long start, long end) {
    free(start, end - start);
  }

  /** The offset of a range of {@code length}, or -1 if none is free. */
  long allocate(long length) {
    for (Map.Entry<Long, Long> range : endByStart.entrySet()) {
      long start = range.getKey();
      if (range.getValue() - start >= length) {
        take(start, length);
        return start;
      }
    }
    return -1;
  }

  /** Takes this very range, and says whether it was free. */
  boolean take(long start, long length) {
    Map.Entry<Long, Long> range = endByStart.floorEntry(start);
    if (range == null || length <= 0 || range.getValue() - start < length) {
      return false;
    }
    endByStart.remove(range.getKey());
    free(range.getKey(), start - range.getKey());
    free(start + length, range.getValue() - start - length);
    return true;
  }

  void free(long start, long length) {
    if (length <= 0) {
      return;
    }
    Long followingEnd = endByStart.remove(start + length);
    Map.Entry<Long, Long> before = endByStart.lowerEntry(start);
    endByStart.put(
        before != null && before.getValue() == start ? before.getKey() : start,
        followingEnd == null ? start + length : followingEnd);
  }
}
