package io.bowstring.grouping;

import io.bowstring.retention.SegmentCutter;
import io.bowstring.retention.SpillFile;
import io.bowstring.vector.PackedArrays;
import io.bowstring.vector.Selection;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** A position in sorted rows, which lie in memory until they are spilled. Its creator closes it. */
final class SortedRun implements Closeable {
  /** The merge holds a block of every run, uncharged and with an object for each of its keys. */
  private static final int MOST_ROWS_PER_BLOCK = 1024;

  private final Function<long[], SortedBlock> readBlock;
  private SortedBlock block;
  private SpillFile file;
  private int group;
  private int position;

  SortedRun(SortedBlock block, Function<long[], SortedBlock> readBlock) {
    this.block = block;
    this.readBlock = readBlock;
  }

  boolean hasRows() {
    return block != null || (file != null && !file.isEmpty());
  }

  boolean isInMemory() {
    return block != null && file == null;
  }

  private SortedBlock block() {
    if (block == null) {
      try {
        block = readBlock.apply(file.read());
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read back the spilled rows of groups", e);
      }
      group = 0;
      position = 0;
    }
    return block;
  }

  UnsafeRow key() {
    return block().keys().get(group);
  }

  /** The next rows, which all have the current key. More of them may follow. */
  Selection peek() {
    return block().rows().slice(position, block.ends()[group] - position);
  }

  /** Passes rows that {@link #peek} gave. */
  void advance(int rows) {
    position += rows;
    if (position == block.ends()[group] && ++group == block.keys().size()) {
      block = null;
    }
  }

  /** Moves the rows that are left to a file, and returns its size. */
  long spill(SegmentCutter cutter) throws IOException {
    file = SpillFile.inLocalDirectory();
    Selection left = block.rows().after(position);
    while (left.count() > 0) {
      long[] packed = cutter.cut(left.slice(0, Math.min(MOST_ROWS_PER_BLOCK, left.count())));
      file.write(packed);
      left = left.after(PackedArrays.lengthOf(packed));
    }
    block = null;
    return file.finishWriting();
  }

  @Override
  public void close() throws IOException {
    block = null;
    if (file != null) {
      file.close();
    }
  }
}
