package io.bowstring.parquet;

import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Copies;
import io.bowstring.vector.Region;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.unsafe.Platform;

/** Strings and binary values. */
final class BytesValues extends Values {
  /** That of every value, or -1 if each follows its own. */
  private final int fixedLength;

  /** Value {@code i} lies from entry {@code i} to the next. */
  private int[] offsets = new int[1];

  BytesValues(int fixedLength) {
    this.fixedLength = fixedLength;
  }

  @Override
  Values another() {
    return new BytesValues(fixedLength);
  }

  private void reserveOffsets(int more) {
    int needed = Math.addExact(count, more + 1);
    if (needed > offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.max(needed, offsets.length + offsets.length / 2));
    }
  }

  @Override
  void readPlain(PageBytes in, int more) {
    Undecodable.unless(more <= in.remaining(), "a page that ends too soon");
    reserveOffsets(more);
    byte[] source = in.array;
    int end = offsets[count];
    for (int i = 0; i < more; i++) {
      int length = fixedLength < 0 ? Bytes.getInt(source, in.take(Integer.BYTES)) : fixedLength;
      int from = in.take(length);
      if (length > data.length - Bytes.SLACK - end) {
        data = Bytes.withRoom(data, (long) end + length);
      }
      Copies.withSlack(source, Bytes.START + from, data, Bytes.START + end, length);
      end += length;
      offsets[count + i + 1] = end;
    }
    count += more;
  }

  @Override
  void gather(Values dictionary, int[] ids, int more) {
    reserveOffsets(more);
    int[] entries = ((BytesValues) dictionary).offsets;
    int[] ends = offsets;
    int first = count;
    long end = ends[first];
    for (int i = 0; i < more; i++) {
      end += entries[ids[i] + 1] - entries[ids[i]];
      ends[first + i + 1] = (int) end;
    }
    // Spark's batch would hold only the ids.
    Undecodable.unless(
        end - (long) Long.BYTES * (first + more) <= PageBuffers.MAX_EXPANDED_BYTES,
        "very long values in a dictionary");
    byte[] source = dictionary.data;
    byte[] target = Bytes.withRoom(data, end);
    for (int i = 0; i < more; i++) {
      int at = ends[first + i];
      Copies.withSlack(
          source,
          Bytes.START + entries[ids[i]],
          target,
          Bytes.START + at,
          ends[first + i + 1] - at);
    }
    data = target;
    count += more;
  }

  @Override
  ArrowData finish(Slots slots) {
    int bytes = offsets[count];
    long offsetBytes = (slots.count() + 1L) * Integer.BYTES;
    Region validity = appendValidity(slots, bytes + offsetBytes);
    if (slots.nulls() == 0) {
      Platform.copyMemory(
          offsets, Platform.INT_ARRAY_OFFSET, data, Bytes.START + bytes, offsetBytes);
    } else {
      Bytes.putInt(data, bytes, 0);
      for (int slot = 0, value = 0; slot < slots.count(); slot++) {
        value += slots.bit(slot);
        Bytes.putInt(data, bytes + (slot + 1L) * Integer.BYTES, offsets[value]);
      }
    }
    List<Region> buffers =
        List.of(validity, Bytes.region(bytes, offsetBytes), Bytes.region(0, bytes));
    return new ArrowData(slots.count(), slots.nulls(), Integer.BYTES, buffers, List.of(), data);
  }
}
