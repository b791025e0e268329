package io.bowstring.retention;

import io.bowstring.encode.EncodedBatch;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.PackedArrays;

/** Encoded rows, in native memory or on the heap. Whoever holds it closes it. */
sealed interface Chunk extends AutoCloseable {
  ArrowData rows();

  /** The rows as a heap block, which outlives the chunk. */
  long[] packed();

  /** What Spark's memory manager should count. */
  long cost();

  @Override
  void close();

  record Native(EncodedBatch batch) implements Chunk {
    @Override
    public ArrowData rows() {
      return batch.data();
    }

    @Override
    public long[] packed() {
      return PackedArrays.pack(rows());
    }

    @Override
    public long cost() {
      return batch.allocatedBytes();
    }

    @Override
    public void close() {
      batch.close();
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record OnHeap(long[] packed) implements Chunk {
    @Override
    public ArrowData rows() {
      return PackedArrays.unpack(packed);
    }

    @Override
    public long cost() {
      return PackedArrays.heapBytes(packed);
    }

    @Override
    public void close() {}
  }
}
