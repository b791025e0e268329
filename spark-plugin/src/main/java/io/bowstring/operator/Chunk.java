package io.bowstring.operator;

import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Region;
import java.io.IOException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * Encoded rows in one block, which can move to the heap or to disk and back. Its queue frees it.
 */
final class Chunk {
  private final ArrowData rows;
  private final long origin;
  private final long bytes;
  private ArrowBuf memory;
  private byte[] onHeap;
  private SpillFile file;

  /** Takes over {@code memory}, in whose first {@code bytes} the rows lie. */
  Chunk(ArrowData rows, ArrowBuf memory, long bytes) {
    this.rows = rows;
    this.memory = memory;
    this.bytes = bytes;
    origin = memory.memoryAddress();
  }

  long nativeBytes() {
    return memory == null ? 0 : memory.capacity();
  }

  long residentBytes() {
    return onHeap == null ? nativeBytes() : onHeap.length;
  }

  boolean isOnDisk() {
    return file != null;
  }

  void moveToHeap() {
    onHeap = new byte[Math.toIntExact(bytes)];
    memory.getBytes(0, onHeap);
    freeNativeMemory();
  }

  void moveTo(SpillFile target) throws IOException {
    if (onHeap == null) {
      moveToHeap();
    }
    target.write(onHeap);
    file = target;
    onHeap = null;
  }

  /** The rows, in native memory. */
  ArrowData load(BufferAllocator allocator) throws IOException {
    if (memory != null) {
      return rows;
    }
    memory = allocator.buffer(bytes);
    memory.setBytes(0, file == null ? onHeap : file.read((int) bytes));
    onHeap = null;
    long shift = memory.memoryAddress() - origin;
    return rows.mapBuffers(buffer -> new Region(buffer.address() + shift, buffer.length()));
  }

  void freeNativeMemory() {
    if (memory != null) {
      memory.close();
      memory = null;
    }
  }
}
