package io.bowstring.grouping;

import io.bowstring.vector.Layout;
import io.bowstring.vector.PackedArrays;
import io.bowstring.vector.Segments;
import io.bowstring.vector.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Rows in memory, each with the number of its key. */
final class HashedRows {
  private static final class Key {
    final UnsafeRow value;
    final int number;
    int rows;

    Key(UnsafeRow value, int number) {
      this.value = value;
      this.number = number;
    }
  }

  /** A key's objects, its entry in the map and its places in the arrays of the sort. */
  private static final int BYTES_PER_KEY = 160;

  /** A row's key number, and its id in the sorted order and in the order before. */
  private static final int BYTES_PER_ROW = Integer.BYTES + 2 * Long.BYTES;

  /** The objects that find and view one array of a segment. */
  private static final int BYTES_PER_ARRAY = 128;

  private final boolean sortsByRadix;
  private final Function<InternalRow, UnsafeRow> keyOf;
  private final Segments segments;
  private final Map<UnsafeRow, Key> keys = new HashMap<>();
  private final List<int[]> keyNumbers = new ArrayList<>();
  private int rows;
  private long bytes;

  HashedRows(Layout layout, Function<InternalRow, UnsafeRow> keyOf, GroupKeys definition) {
    sortsByRadix = definition.sortsByRadix();
    this.keyOf = keyOf;
    segments = new Segments(layout);
  }

  int rows() {
    return rows;
  }

  /** The memory that it needs, now and while it is sorted. */
  long bytes() {
    return bytes;
  }

  void add(long[] packed) {
    ColumnarBatch batch = segments.add(packed);
    int[] numbers = new int[batch.numRows()];
    for (int row = 0; row < numbers.length; row++) {
      UnsafeRow value = keyOf.apply(batch.getRow(row));
      Key key = keys.get(value);
      if (key == null) {
        key = new Key(value.copy(), keys.size());
        keys.put(key.value, key);
        bytes += BYTES_PER_KEY + value.getSizeInBytes();
      }
      key.rows++;
      numbers[row] = key.number;
    }
    keyNumbers.add(numbers);
    rows += numbers.length;
    bytes += PackedArrays.heapBytes(packed) + (long) BYTES_PER_ROW * numbers.length;
    bytes += (long) BYTES_PER_ARRAY * segments.layout().arrays();
  }

  /** Sorts the keys alone, and then gives each row its place. It must have a row. */
  SortedBlock sort(Comparator<InternalRow> ordering) {
    List<Key> sorted = new ArrayList<>(keys.values());
    sorted.sort((left, right) -> ordering.compare(left.value, right.value));
    int[] places = new int[sorted.size()];
    int[] ends = new int[sorted.size()];
    for (int i = 0, start = 0; i < ends.length; start = ends[i++]) {
      places[sorted.get(i).number] = start;
      ends[i] = start + sorted.get(i).rows;
    }
    long[] ids = new long[rows];
    Key first = sorted.get(0);
    if (sortsByRadix && first.value.isNullAt(0) && first.rows < rows) {
      placeAsRadixSortDoes(ids, places, first);
    } else {
      Segments.place(keyNumbers, places, ids);
    }
    List<UnsafeRow> values = sorted.stream().map(key -> key.value).toList();
    return new SortedBlock(new Selection(segments, ids, 0, rows), values, ends);
  }

  /** Spark makes room for each null by moving the first other row behind the last. */
  private void placeAsRadixSortDoes(long[] ids, int[] places, Key nullKey) {
    long[] before = new long[rows];
    int nulls = 0;
    int end = 0;
    for (int segment = 0; segment < keyNumbers.size(); segment++) {
      int[] numbers = keyNumbers.get(segment);
      for (int row = 0; row < numbers.length; row++, end++) {
        int at = numbers[row] == nullKey.number ? nulls++ : end;
        before[end] = before[at];
        before[at] = Segments.id(segment, row);
      }
    }
    for (long id : before) {
      ids[places[keyNumbers.get(Segments.segmentOf(id))[Segments.rowOf(id)]]++] = id;
    }
  }
}
