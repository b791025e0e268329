package io.bowstring.vector;

import org.apache.spark.unsafe.types.UTF8String;

/** Strings and binary values. A string points into the buffer, as with Spark's own vectors. */
public final class BytesView extends OffsetsView {
  private final long bytes;
  private final long byteCount;

  BytesView(Layout layout, ArrowData data) {
    super(layout, data, data.buffers().get(2).length());
    byteCount = data.buffers().get(2).length();
    bytes = data.buffers().get(2).address();
  }

  public long bytesAddress() {
    return bytes;
  }

  /** Copies bytes that {@link #offset} has allowed, and perhaps {@link ArraySource#SLACK} more. */
  public void copyWithSlack(long start, int size, long target) {
    if (start + size + ArraySource.SLACK <= byteCount) {
      Copies.withSlack(base, bytes + start, null, target, size);
    } else {
      Copies.toNative(base, bytes + start, target, size);
    }
  }

  @Override
  public UTF8String getUTF8String(int rowId) {
    if (isNullAt(rowId)) {
      return null;
    }
    long start = offset(rowId);
    return UTF8String.fromAddress(base, bytes + start, lengthFrom(start, rowId));
  }

  @Override
  public byte[] getBinary(int rowId) {
    UTF8String value = getUTF8String(rowId);
    return value == null ? null : value.getBytes();
  }
}
