package io.bowstring.parquet;

import io.bowstring.vector.ArrowView;
import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;

/** Rewrites the values of a page in the plain encoding, with a byte for each boolean. */
final class PlainPages {
  private static final int USUAL_PREFIX_BYTES = 64;

  /** Spark has read this encoding since 4.3, and fails on it before. */
  private static final boolean TAKES_SPLIT_STREAMS =
      VectorizedParquetRecordReader.class.getResource("VectorizedByteStreamSplitValuesReader.class")
          != null;

  private byte[] out = new byte[Bytes.SLACK];

  /** The page must hold exactly {@code count} values. */
  PageBytes of(PageBytes in, Encoding encoding, PrimitiveType type, int count) {
    PrimitiveType.PrimitiveTypeName physical = type.getPrimitiveTypeName();
    boolean isBoolean = physical == PrimitiveType.PrimitiveTypeName.BOOLEAN;
    boolean isBinary = physical == PrimitiveType.PrimitiveTypeName.BINARY;
    if (encoding == Encoding.PLAIN) {
      return isBoolean ? ofBits(in, count) : in;
    } else if (encoding == Encoding.RLE && isBoolean) {
      out = Bytes.withRoom(out, count);
      new HybridDecoder(in.readSection(), 1).read(out, count, 1);
      return new PageBytes(out, 0, count);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && isBinary) {
      long[] lengths = readDeltas(in, count, Integer.SIZE);
      return ofByteArrays(in, new long[count], lengths, -1);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (isBinary || physical == PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)) {
      long[] prefixes = readDeltas(in, count, Integer.SIZE);
      long[] suffixes = readDeltas(in, count, Integer.SIZE);
      return ofByteArrays(in, prefixes, suffixes, isBinary ? -1 : type.getTypeLength());
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && physical == PrimitiveType.PrimitiveTypeName.INT32) {
      return ofIntegers(readDeltas(in, count, Integer.SIZE), Integer.BYTES);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && physical == PrimitiveType.PrimitiveTypeName.INT64) {
      return ofIntegers(readDeltas(in, count, Long.SIZE), Long.BYTES);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && TAKES_SPLIT_STREAMS) {
      // Spark fails on some of these.
      Undecodable.unless(
          !(type.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation label)
              || label.isSigned(),
          "split streams of unsigned numbers");
      return ofSplitStreams(
          in,
          count,
          switch (physical) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
            default -> throw new Undecodable("split streams of " + physical);
          });
    }
    throw new Undecodable("the encoding " + encoding + " for " + physical);
  }

  private PageBytes ofBits(PageBytes in, int count) {
    int start = in.take(ArrowView.bitmapBytes(count));
    out = Bytes.withRoom(out, count);
    for (int i = 0; i < count; i++) {
      out[i] = (byte) (in.array[start + (i >>> 3)] >> (i & 7) & 1);
    }
    return new PageBytes(out, 0, count);
  }

  /** The first byte of every value comes first, then the second of every value, and so on. */
  private PageBytes ofSplitStreams(PageBytes in, int count, int width) {
    int size = in.remaining();
    Undecodable.unless(size == (long) count * width, "streams of another length than their page");
    int start = in.take(size);
    out = Bytes.withRoom(out, size);
    for (int stream = 0; stream < width && count > 0; stream++) {
      for (int i = 0; i < count; i++) {
        out[i * width + stream] = in.array[start + stream * count + i];
      }
    }
    return new PageBytes(out, 0, size);
  }

  private PageBytes ofIntegers(long[] values, int width) {
    out = Bytes.withRoom(out, (long) values.length * width);
    for (int i = 0; i < values.length; i++) {
      Bytes.putLong(out, (long) i * width, values[i]);
    }
    return new PageBytes(out, 0, values.length * width);
  }

  /**
   * Each value is a prefix of the one before, and a suffix. Those of a fixed length lack theirs.
   */
  private PageBytes ofByteArrays(PageBytes in, long[] prefixes, long[] suffixes, int fixedLength) {
    int size = 0;
    int lastLength = 0;
    long repeated = 0;
    for (int i = 0; i < suffixes.length; i++) {
      int prefix = (int) prefixes[i];
      int suffix = (int) suffixes[i];
      int source = in.take(suffix);
      Undecodable.unless(prefix >= 0 && prefix <= lastLength, "a prefix longer than its value");
      long end = (long) size + Integer.BYTES + prefix + suffix;
      // Prefixes can make a small page very large, which Spark never holds whole.
      repeated += Math.max(0, prefix - USUAL_PREFIX_BYTES);
      Undecodable.unless(
          repeated <= PageBuffers.MAX_EXPANDED_BYTES && end <= PageBuffers.MAX_PAGE_BYTES,
          "very long prefixes");
      out = Bytes.withRoom(out, end);
      int last = size - lastLength;
      lastLength = prefix + suffix;
      if (fixedLength < 0) {
        Bytes.putInt(out, size, lastLength);
        size += Integer.BYTES;
      }
      Undecodable.unless(fixedLength < 0 || lastLength == fixedLength, "a value of another length");
      System.arraycopy(out, last, out, size, prefix);
      System.arraycopy(in.array, source, out, size + prefix, suffix);
      size += lastLength;
    }
    return new PageBytes(out, 0, size);
  }

  private static long[] readDeltas(PageBytes in, int count, int maxWidth) {
    long blockSize = in.readVarying();
    long miniBlocks = in.readVarying();
    Undecodable.unless(
        blockSize > 0
            && blockSize <= 1 << 20
            && miniBlocks > 0
            && miniBlocks <= blockSize
            && blockSize % (miniBlocks * Byte.SIZE) == 0
            && in.readVarying() == count,
        "a bad header of deltas");
    int miniBlockSize = (int) (blockSize / miniBlocks);
    long[] values = new long[count];
    Arrays.fill(values, 0, Math.min(1, count), in.readZigZag());
    for (int done = 1; done < count; ) {
      long least = in.readZigZag();
      int widths = in.take(miniBlocks);
      for (int miniBlock = 0; miniBlock < miniBlocks && done < count; miniBlock++) {
        int width = in.array[widths + miniBlock] & 0xFF;
        Undecodable.unless(width <= maxWidth, "deltas wider than their type");
        long bit = (long) Byte.SIZE * in.take((long) miniBlockSize / Byte.SIZE * width);
        for (int end = Math.min(count, done + miniBlockSize); done < end; done++, bit += width) {
          values[done] = values[done - 1] + least + bitsAt(in.array, bit, width);
        }
      }
    }
    return values;
  }

  private static long bitsAt(byte[] array, long bit, int width) {
    int shift = (int) bit & 7;
    long word = Bytes.getLong(array, bit >>> 3) >>> shift;
    if (width + shift > Long.SIZE) {
      word |= (long) array[(int) (bit >>> 3) + Long.BYTES] << (Long.SIZE - shift);
    }
    return width == Long.SIZE ? word : word & (1L << width) - 1;
  }
}
