package io.bowstring.transport;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/**
 * A piece of the worker's input stream, in one block of shared or private memory. Its outbox frees
 * it, unless a link takes it from there.
 */
final class Parcel {
  final long address;
  final long offset;
  final ArrowBuf privateMemory;
  private final Segment segment;
  private long capacity;
  long length;

  /** Bytes that the producer keeps until the worker has answered this parcel. */
  long carried;

  private Parcel(
      long address, long offset, long capacity, Segment segment, ArrowBuf privateMemory) {
    this.address = address;
    this.offset = offset;
    this.capacity = capacity;
    this.segment = segment;
    this.privateMemory = privateMemory;
  }

  /** In the segment if there is one and it has room, and otherwise in private memory. */
  static Parcel allocate(long bytes, Segment segment, BufferAllocator allocator) {
    long capacity = Segment.align(bytes);
    long offset = segment == null ? -1 : segment.inputSpace().allocate(capacity);
    if (offset >= 0) {
      return new Parcel(segment.addressOf(offset, capacity), offset, capacity, segment, null);
    }
    ArrowBuf memory = allocator.buffer(capacity);
    return new Parcel(memory.memoryAddress(), -1, capacity, null, memory);
  }

  boolean isShared() {
    return segment != null;
  }

  long weight() {
    return length + carried;
  }

  long room() {
    return capacity - length;
  }

  /** Gives back the shared memory beyond what was written. */
  void trim() {
    if (isShared()) {
      long used = Segment.align(length);
      segment.inputSpace().free(offset + used, capacity - used);
      capacity = used;
    }
  }

  void free() {
    if (isShared()) {
      segment.inputSpace().free(offset, capacity);
    } else {
      privateMemory.close();
    }
  }
}
