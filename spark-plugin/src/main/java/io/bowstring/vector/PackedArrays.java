package io.bowstring.vector;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.unsafe.Platform;

/**
 * An Arrow array and its description in one heap block, which views can read in place. It ends with
 * the slack that {@link Copies#withSlack} needs.
 */
public final class PackedArrays {
  private static final int WORDS_PER_ARRAY = 5;

  /** From this size on, G1 may give an array whole regions, and so up to twice its size. */
  private static final long HUMONGOUS_BYTES = 512 * 1024;

  private final long[] block;
  private int next;

  private PackedArrays(long[] block) {
    this.block = block;
  }

  public static long[] pack(ArrowData array) {
    PackedArrays packed =
        new PackedArrays(new long[Math.toIntExact(wordsFor(array) + wordsFor(ArraySource.SLACK))]);
    array.forEachNode(packed::write);
    return packed.block;
  }

  public static ArrowData unpack(long[] block) {
    return new PackedArrays(block).read();
  }

  public static int lengthOf(long[] block) {
    return (int) block[0];
  }

  /** What Spark's memory manager should count for a block. */
  public static long heapBytes(long[] block) {
    long bytes = (long) block.length * Long.BYTES;
    return bytes < HUMONGOUS_BYTES ? bytes : 2 * bytes;
  }

  private static long wordsFor(ArrowData array) {
    long words = WORDS_PER_ARRAY;
    for (Region buffer : array.buffers()) {
      words += 1 + wordsFor(buffer.length());
    }
    for (ArrowData child : array.children()) {
      words += wordsFor(child);
    }
    return words;
  }

  private static long wordsFor(long bytes) {
    return (bytes + Long.BYTES - 1) / Long.BYTES;
  }

  private void write(ArrowData array) {
    block[next++] = array.length();
    block[next++] = array.nullCount();
    block[next++] = array.offsetWidth();
    block[next++] = array.buffers().size();
    block[next++] = array.children().size();
    for (Region buffer : array.buffers()) {
      block[next++] = buffer.length();
      Region target = advance(buffer.length());
      Platform.copyMemory(array.base(), buffer.address(), block, target.address(), target.length());
    }
  }

  private ArrowData read() {
    int length = (int) block[next++];
    int nullCount = (int) block[next++];
    int offsetWidth = (int) block[next++];
    Region[] buffers = new Region[(int) block[next++]];
    ArrowData[] children = new ArrowData[(int) block[next++]];
    Arrays.setAll(buffers, unused -> advance(block[next++]));
    Arrays.setAll(children, unused -> read());
    return new ArrowData(
        length, nullCount, offsetWidth, List.of(buffers), List.of(children), block);
  }

  private Region advance(long bytes) {
    Region region = new Region(Platform.LONG_ARRAY_OFFSET + (long) next * Long.BYTES, bytes);
    next = Math.toIntExact(Objects.checkIndex(next + wordsFor(bytes), block.length + 1L));
    return region;
  }
}
