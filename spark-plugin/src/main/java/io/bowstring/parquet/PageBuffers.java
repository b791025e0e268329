package io.bowstring.parquet;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/**
 * The memory in which parquet-java puts a row group, and the decompression of its pages. Both are
 * reused, where it would allocate anew.
 */
final class PageBuffers implements ByteBufferAllocator {
  /** The most that one column of a batch may grow by being decoded. */
  static final int MAX_EXPANDED_BYTES = 8 << 20;

  /** A damaged header could claim any size, and so could the footer. */
  static final int MAX_PAGE_BYTES = 256 << 20;

  /** Holds one column's current page, for one row group. */
  static final class Target {
    private byte[] page = new byte[Bytes.SLACK];
  }

  private final Set<byte[]> used = Collections.newSetFromMap(new IdentityHashMap<>());
  private Target target;
  private long maxPageBytes;
  private int[] ids = new int[0];

  /** Reads of several ranges at once may call this on other threads. */
  @Override
  public ByteBuffer allocate(int size) {
    return ByteBuffer.wrap(array(size), 0, size).slice();
  }

  /** One that is valid until the row group ends. */
  synchronized byte[] array(int size) {
    byte[] array = SpareArrays.EXECUTOR.take(size);
    used.add(array);
    return array;
  }

  private synchronized byte[] inPlaceOf(byte[] outgrown, int size) {
    if (used.remove(outgrown)) {
      SpareArrays.EXECUTOR.giveBack(outgrown);
    }
    return array(size);
  }

  @Override
  public void release(ByteBuffer buffer) {}

  @Override
  public boolean isDirect() {
    return false;
  }

  /** The last row group is no longer read. Other tasks then use its arrays. */
  synchronized void recycle() {
    used.forEach(SpareArrays.EXECUTOR::giveBack);
    used.clear();
    target = null;
  }

  int[] ids(int count) {
    ids = ids.length < count ? new int[count] : ids;
    return ids;
  }

  void decompressInto(Target next) {
    target = next;
  }

  /**
   * The codecs of {@code stock}, of which the usual two work from array to array. They refuse a
   * large page that is larger than the {@code largestChunk} of the footer.
   */
  CompressionCodecFactory codecs(CompressionCodecFactory stock, long largestChunk) {
    maxPageBytes = Math.min(MAX_PAGE_BYTES, Math.max(MAX_EXPANDED_BYTES, largestChunk));
    return new CompressionCodecFactory() {
      @Override
      public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return stock.getCompressor(codec);
      }

      @Override
      public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        // Also for a chunk without a compressed page, since Spark fails if it lacks the codec.
        return new Decompressor(codec, stock.getDecompressor(codec));
      }

      @Override
      public void release() {
        stock.release();
      }
    };
  }

  private final class Decompressor implements CompressionCodecFactory.BytesInputDecompressor {
    private final CompressionCodecName codec;
    private final CompressionCodecFactory.BytesInputDecompressor stock;

    Decompressor(CompressionCodecName codec, CompressionCodecFactory.BytesInputDecompressor stock) {
      this.codec = codec;
      this.stock = stock;
    }

    @Override
    public BytesInput decompress(BytesInput compressed, int size) throws IOException {
      Undecodable.unless(size >= 0 && size <= maxPageBytes, "a page that is too large");
      if (codec != CompressionCodecName.SNAPPY && codec != CompressionCodecName.ZSTD) {
        return stock.decompress(compressed, size);
      }
      PageBytes in = PageBytes.of(compressed);
      int length = in.remaining();
      int start = in.take(length);
      if (size > 0) {
        boolean isSnappy = codec == CompressionCodecName.SNAPPY;
        // Snappy writes as much as its own header says.
        requireSize(isSnappy ? Snappy.uncompressedLength(in.array, start, length) : size, size);
        Undecodable.unless(isSnappy || hasUsualWindow(in.array, start), "a very long window");
        if (target.page.length - Bytes.SLACK < size) {
          target.page = inPlaceOf(target.page, size);
        }
        requireSize(
            isSnappy
                ? Snappy.uncompress(in.array, start, length, target.page, 0)
                : Zstd.decompressByteArray(target.page, 0, size, in.array, start, length),
            size);
      }
      return BytesInput.from(target.page, 0, size);
    }

    /** Spark reads Zstandard as a stream, which refuses a frame that looks too far back. */
    private static boolean hasUsualWindow(byte[] frame, int start) {
      boolean isOneSegment = (frame[start + 4] & 0x20) != 0;
      int windowBits = 10 + ((frame[start + 5] & 0xFF) >> 3);
      return isOneSegment || windowBits < 27;
    }

    private static void requireSize(long actual, int claimed) {
      Undecodable.unless(actual == claimed, "a page of another size than its header's");
    }

    @Override
    public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size) {
      throw new Undecodable("pages in native memory");
    }

    @Override
    public void release() {}
  }
}
