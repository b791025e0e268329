package io.bowstring.parquet;

import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.PrimitiveType;

/** Reads the pages of one leaf column, a batch of rows at a time. */
final class LeafReader {
  /** No writer puts so many in a page, and a damaged header could claim any number. */
  private static final int MAX_ENTRIES_IN_PAGE = 1 << 24;

  private static final int IDS_AT_A_TIME = 4096;

  final Levels levels = new Levels();
  final Values values;
  final Place place;

  private final ColumnDescriptor column;
  private final PageBuffers buffers;
  private final PlainPages plain = new PlainPages();
  private final Levels page = new Levels();
  private PageBuffers.Target decompressed;
  private PageReader pages;
  private Values dictionary;
  private PageBytes pageValues;
  private HybridDecoder pageIds;
  private int position;

  /** The index of the next row, within its row group. */
  private long row;

  LeafReader(ColumnDescriptor column, Place place, Values values, PageBuffers buffers) {
    Undecodable.unless(
        column.getMaxRepetitionLevel() == place.repetition()
            && column.getMaxDefinitionLevel() == place.valid(),
        "unusual nesting");
    this.column = column;
    this.place = place;
    this.values = values;
    this.buffers = buffers;
  }

  @SuppressWarnings("deprecation") // Version 1 files name their dictionaries so.
  void startRowGroup(PageReadStore rowGroup) throws IOException {
    pages = rowGroup.getPageReader(column);
    position = page.count;
    row = 0;
    dictionary = null;
    decompressed = new PageBuffers.Target();
    buffers.decompressInto(decompressed);
    DictionaryPage entries = pages.readDictionaryPage();
    if (entries != null) {
      Encoding encoding = entries.getEncoding();
      Undecodable.unless(
          (encoding == Encoding.PLAIN || encoding == Encoding.PLAIN_DICTIONARY)
              && column.getPrimitiveType().getPrimitiveTypeName()
                  != PrimitiveType.PrimitiveTypeName.BOOLEAN
              && entries.getDictionarySize() >= 0,
          "an unusual dictionary");
      dictionary = values.another();
      PageBytes stored = PageBytes.of(entries.getBytes());
      dictionary.data = buffers.array(stored.remaining());
      dictionary.readPlain(stored, entries.getDictionarySize());
    }
  }

  void startBatch() {
    levels.count = 0;
    levels.present = 0;
    values.count = 0;
  }

  /**
   * Appends rows. Those between the last and the {@code first} are in pages that it has, or none.
   */
  void read(long first, int rows) throws IOException {
    int entries = levels.count;
    if (row < first) {
      int present = levels.present;
      readUntil(first);
      levels.count = entries;
      levels.present = present;
      values.count = present;
    }
    Undecodable.unless(
        readUntil(first + rows) == rows && levels.repetitions[entries] == 0,
        "pages that do not hold their rows");
  }

  /** Returns how many rows it read. */
  private long readUntil(long endRow) throws IOException {
    long rows = 0;
    boolean isRepeated = place.repetition() > 0;
    // Only the next entry shows that a repeated row has ended.
    while ((isRepeated || row < endRow) && hasEntry()) {
      long before = row;
      int end = isRepeated ? passRepeatedRows(endRow) : passRows(endRow);
      rows += row - before;
      readValues(levels.append(page, position, end - position, place.valid()));
      position = end;
      if (end < page.count) {
        break;
      }
    }
    return rows;
  }

  private int passRows(long endRow) {
    int rows = (int) Math.max(0, Math.min(page.count - position, endRow - row));
    row += rows;
    return position + rows;
  }

  private int passRepeatedRows(long endRow) {
    int end = page.next(position, 0);
    for (; end < page.count && row < endRow; row++) {
      end = page.next(end + 1, 0);
    }
    return end;
  }

  private void readValues(int count) {
    if (pageIds == null) {
      if (count > 0) {
        values.readPlain(pageValues, count);
      }
      return;
    }
    int[] ids = buffers.ids(IDS_AT_A_TIME);
    for (int done = 0; done < count; done += IDS_AT_A_TIME) {
      int more = Math.min(IDS_AT_A_TIME, count - done);
      pageIds.read(ids, more);
      int last = dictionary.count - 1;
      int signs = 0;
      for (int i = 0; i < more; i++) {
        signs |= ids[i] | last - ids[i];
      }
      Undecodable.unless(signs >= 0, "an id that is not in the dictionary");
      values.gather(dictionary, ids, more);
    }
  }

  private boolean hasEntry() throws IOException {
    while (position == page.count) {
      buffers.decompressInto(decompressed);
      DataPage next = pages.readPage();
      if (next == null) {
        return false;
      }
      startPage(next);
    }
    return true;
  }

  private void startPage(DataPage next) throws IOException {
    int count = next.getValueCount();
    Undecodable.unless(count >= 0 && count <= MAX_ENTRIES_IN_PAGE, "a page of too many values");
    page.reserve(count);
    page.count = count;
    position = 0;
    row = next.getFirstRowIndex().orElse(row);
    if (next instanceof DataPageV1 first) {
      PageBytes in = PageBytes.of(first.getBytes());
      PageBytes repetitions = levelsIn(in, first.getRlEncoding(), place.repetition());
      readLevels(repetitions, levelsIn(in, first.getDlEncoding(), place.valid()));
      startValues(in, first.getValueEncoding());
    } else {
      DataPageV2 second = (DataPageV2) next;
      readLevels(
          PageBytes.of(second.getRepetitionLevels()), PageBytes.of(second.getDefinitionLevels()));
      startValues(PageBytes.of(second.getData()), second.getDataEncoding());
    }
  }

  private static PageBytes levelsIn(PageBytes in, Encoding encoding, int max) {
    Undecodable.unless(max == 0 || encoding == Encoding.RLE, "levels that are only bit-packed");
    return max == 0 ? in : in.readSection();
  }

  private void readLevels(PageBytes repetitions, PageBytes definitions) {
    readLevels(repetitions, page.repetitions, place.repetition());
    page.present = readLevels(definitions, page.definitions, place.valid());
  }

  private int readLevels(PageBytes in, byte[] out, int max) {
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(max);
    return new HybridDecoder(in, width).read(out, page.count, max);
  }

  private void startValues(PageBytes in, Encoding encoding) {
    pageIds = null;
    if (encoding.usesDictionary()) {
      Undecodable.unless(dictionary != null, "ids without a dictionary");
      if (page.present > 0 || in.remaining() > 0) {
        pageIds = new HybridDecoder(in, in.readByte());
      }
    } else if (page.present > 0 || encoding != Encoding.PLAIN) {
      // PyArrow writes empty pages of booleans. Spark fails on one of deltas.
      Undecodable.unless(page.count > 0 || encoding == Encoding.RLE, "an empty page of deltas");
      pageValues = plain.of(in, encoding, column.getPrimitiveType(), page.present);
    }
  }
}
