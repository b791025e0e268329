package io.bowstring.parquet;

import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Bits;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Region;
import java.util.List;

/** Values that have a fixed width in both Parquet and Arrow, and booleans. */
final class FixedValues extends Values {
  /** Converts values whose bounds have been checked. It may write a word past the last. */
  interface Converter {
    void convert(byte[] source, int from, byte[] target, int at, int count);
  }

  private final Layout layout;
  private final int sourceWidth;
  private final int width;
  private final Converter converter;

  FixedValues(Layout layout, int sourceWidth, Converter converter) {
    this.layout = layout;
    this.sourceWidth = sourceWidth;
    width = Math.max(1, layout.kind().width());
    this.converter = converter;
  }

  @Override
  Values another() {
    return new FixedValues(layout, sourceWidth, converter);
  }

  /** Adds slots, and returns where they start. */
  private int add(int more) {
    data = Bytes.withRoom(data, ((long) count + more) * width);
    count += more;
    return (count - more) * width;
  }

  @Override
  void readPlain(PageBytes in, int more) {
    int from = in.take((long) more * sourceWidth);
    int at = add(more);
    converter.convert(in.array, from, data, at, more);
    if (layout.kind() == Layout.Kind.DECIMAL) {
      List<Region> buffers = List.of(Region.EMPTY, Bytes.region(at, (long) more * width));
      ArrowView added = ArrowView.of(layout, new ArrowData(more, 0, 0, buffers, List.of(), data));
      Undecodable.unless(!added.hasNull(), "a decimal with too many digits");
    }
  }

  @Override
  void gather(Values dictionary, int[] ids, int more) {
    long at = add(more);
    if (width > Long.BYTES) {
      gatherPairs(dictionary.data, ids, data, at, more);
    } else {
      gatherWords(dictionary.data, ids, data, at, more, width);
    }
  }

  /** What does not belong to a slot falls on later ones, or on the slack. */
  private static void gatherWords(
      byte[] entries, int[] ids, byte[] target, long at, int count, long width) {
    for (int i = 0; i < count; i++) {
      Bytes.putLong(target, at + i * width, Bytes.getLong(entries, ids[i] * width));
    }
  }

  private static void gatherPairs(byte[] entries, int[] ids, byte[] target, long at, int count) {
    for (int i = 0; i < count; i++) {
      Bytes.putLong(target, at + 16L * i, Bytes.getLong(entries, 16L * ids[i]));
      Bytes.putLong(target, at + 16L * i + 8, Bytes.getLong(entries, 16L * ids[i] + 8));
    }
  }

  @Override
  ArrowData finish(Slots slots) {
    long bytes = (long) slots.count() * width;
    data = Bytes.withRoom(data, bytes);
    if (slots.nulls() > 0) {
      spread(slots);
    }
    if (layout.kind() == Layout.Kind.BOOLEAN) {
      packBits(slots.count());
    }
    Region validity = appendValidity(slots, bytes);
    List<Region> buffers = List.of(validity, Bytes.region(0, bytes));
    return new ArrowData(slots.count(), slots.nulls(), 0, buffers, List.of(), data);
  }

  /** From the end, so that no value is overwritten before it has moved. Nulls become zeros. */
  private void spread(Slots slots) {
    byte[] values = data;
    int left = count;
    for (int slot = slots.count() - 1; slot >= left; slot--) {
      int bit = slots.bit(slot);
      left -= bit;
      long from = (long) left * width;
      long to = (long) slot * width;
      if (width == Long.BYTES) {
        Bytes.putLong(values, to, Bytes.getLong(values, from) & -bit);
      } else if (width == Integer.BYTES) {
        Bytes.putInt(values, to, Bytes.getInt(values, from) & -bit);
      } else if (width > Long.BYTES) {
        Bytes.putLong(values, to, Bytes.getLong(values, from) & -bit);
        Bytes.putLong(values, to + 8, Bytes.getLong(values, from + 8) & -bit);
      } else {
        values[(int) to] = (byte) (values[(int) from] & -bit);
        values[(int) to + width - 1] = (byte) (values[(int) from + width - 1] & -bit);
      }
    }
  }

  private void packBits(int slots) {
    for (int first = 0; first < slots; first += Byte.SIZE) {
      data[first >>> 3] = (byte) Bits.ofBytes(Bytes.getLong(data, first));
    }
  }
}
