package io.bowstring.operator;

import io.bowstring.runner.Task;
import io.bowstring.vector.ArrowData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/** A queue of chunks that Spark's memory manager counts, and can make spill. Its task closes it. */
final class ChunkQueue extends MemoryConsumer {
  /** While Spark's pool is the heap, more than this must really lie on the heap. */
  private static final long NATIVE_ALLOWANCE = 16 << 20;

  private final Task task;
  private final Deque<Chunk> chunks = new ArrayDeque<>();
  private final List<SpillFile> files = new ArrayList<>();
  private long nativeBytes;
  private Chunk current;

  ChunkQueue(Task task) {
    super(
        task.context().taskMemoryManager(),
        task.context().taskMemoryManager().getTungstenMemoryMode());
    this.task = task;
    task.onClose(this::close);
  }

  void add(Chunk chunk) {
    try {
      if (getMode() == MemoryMode.ON_HEAP && nativeBytes + chunk.nativeBytes() > NATIVE_ALLOWANCE) {
        chunk.moveToHeap();
      }
      long bytes = chunk.residentBytes();
      long granted = bytes == 0 ? 0 : acquireMemory(bytes);
      if (granted < bytes) {
        freeMemory(granted);
        spill();
        write(List.of(chunk));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot spill the columns that pass a Python UDF", e);
    } finally {
      synchronized (this) {
        chunks.add(chunk);
        nativeBytes += chunk.nativeBytes();
      }
    }
  }

  synchronized boolean isEmpty() {
    return chunks.isEmpty();
  }

  /** The oldest rows, which are valid until the next call. */
  ArrowData next() {
    if (current != null) {
      current.freeNativeMemory();
    }
    synchronized (this) {
      current = chunks.remove();
      nativeBytes -= current.nativeBytes();
    }
    freeMemory(current.residentBytes());
    try {
      return current.load(task.allocator());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read back the columns that pass a Python UDF", e);
    }
  }

  @Override
  public long spill(long wanted, MemoryConsumer trigger) throws IOException {
    long freed;
    synchronized (this) {
      // Chunks on disk are always the oldest.
      List<Chunk> resident = new ArrayList<>();
      for (Iterator<Chunk> newest = chunks.descendingIterator(); newest.hasNext(); ) {
        Chunk chunk = newest.next();
        if (chunk.isOnDisk()) {
          break;
        }
        resident.add(chunk);
      }
      Collections.reverse(resident);
      freed = resident.isEmpty() ? 0 : write(resident);
      nativeBytes = 0;
    }
    freeMemory(freed);
    return freed;
  }

  private synchronized long write(List<Chunk> resident) throws IOException {
    SpillFile file = new SpillFile();
    files.add(file);
    long bytes = 0;
    for (Chunk chunk : resident) {
      bytes += chunk.residentBytes();
      chunk.moveTo(file);
    }
    task.context().taskMetrics().incMemoryBytesSpilled(bytes);
    task.context().taskMetrics().incDiskBytesSpilled(file.finish());
    return bytes;
  }

  private void close() {
    synchronized (this) {
      chunks.forEach(Chunk::freeNativeMemory);
      chunks.clear();
    }
    if (current != null) {
      current.freeNativeMemory();
    }
    files.forEach(IOUtils::closeQuietly);
    freeMemory(getUsed());
  }
}
