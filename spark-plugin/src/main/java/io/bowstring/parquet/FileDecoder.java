package io.bowstring.parquet;

import io.bowstring.catalyst.Scala;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The batches of one file, which end at the same rows as Spark's. */
final class FileDecoder {
  private final OpenedFile opened;
  private final Layout layout;
  private final PageBuffers buffers = new PageBuffers();
  private final List<LeafReader> leaves = new ArrayList<>();

  /** Null for a column that the file lacks. */
  private final ArrayReader[] columns;

  private ParquetFileReader file;
  private PrimitiveIterator.OfLong rowIndexes;
  private long rowsLeft;
  private long rowsLeftInGroup;
  private long nextRow;

  /** Leaves Spark's reader as it was, also if the file is refused. */
  FileDecoder(OpenedFile opened, Layout layout) {
    this.opened = opened;
    this.layout = layout;
    List<ParquetColumn> stored = opened.columns();
    Undecodable.unless(
        stored.size() == layout.children().size(), "other columns than were asked for");
    columns = new ArrayReader[stored.size()];
    Arrays.setAll(
        columns,
        i ->
            opened.lacks(stored.get(i))
                ? null
                : readerOf(layout.child(i), stored.get(i), Place.ROOT));
    Undecodable.unless(!leaves.isEmpty(), "no column to read");
    rowsLeft = opened.rows();
  }

  private ArrayReader readerOf(Layout wanted, ParquetColumn column, Place parent) {
    Undecodable.unless(!opened.lacks(column), "a missing nested field");
    Undecodable.unless(wanted.kind() != Layout.Kind.VARIANT, "a variant");
    Place place = parent.ofField(column);
    if (column.isPrimitive()) {
      ColumnDescriptor stored = column.descriptor().get();
      Values values = opened.types().valuesFor(stored.getPrimitiveType(), wanted);
      LeafReader leaf = new LeafReader(stored, place, values, buffers);
      leaves.add(leaf);
      return new ArrayReader(wanted, place, List.of(), leaf);
    }
    Place entries = place.ofEntries();
    return ArrayReader.above(
        wanted,
        place,
        switch (wanted.kind()) {
          case ARRAY -> childrenOf(wanted, column, entries);
          case MAP ->
              List.of(
                  ArrayReader.above(
                      wanted.child(0), entries, childrenOf(wanted.child(0), column, entries)));
          default -> childrenOf(wanted, column, place);
        });
  }

  private List<ArrayReader> childrenOf(Layout wanted, ParquetColumn column, Place place) {
    List<ParquetColumn> stored = Scala.list(column.children());
    Undecodable.unless(stored.size() == wanted.children().size(), "a missing nested field");
    return IntStream.range(0, stored.size())
        .mapToObj(i -> readerOf(wanted.child(i), stored.get(i), place))
        .toList();
  }

  /** Null at the end. Each is valid until the next is asked for. */
  ColumnarBatch next() throws IOException {
    if (rowsLeft <= 0) {
      // Only here and between row groups is it certain that no thread still reads the pages.
      buffers.recycle();
      return null;
    }
    if (rowsLeftInGroup == 0) {
      startRowGroup();
    }
    int rows = (int) Math.min(opened.batchRows(), rowsLeftInGroup);
    leaves.forEach(LeafReader::startBatch);
    if (rowIndexes == null) {
      read(nextRow, rows);
      nextRow += rows;
    } else {
      readThoseThatMayPass(rows);
    }
    rowsLeft -= rows;
    rowsLeftInGroup -= rows;
    ColumnVector[] vectors = new ColumnVector[opened.vectors().numCols()];
    Arrays.setAll(
        vectors,
        i ->
            i < columns.length && columns[i] != null
                ? ArrowView.of(layout.child(i), columns[i].finish(rows))
                : opened.vectors().column(i));
    return new ColumnarBatch(vectors, rows);
  }

  private void startRowGroup() throws IOException {
    if (file == null) {
      file = opened.readingInto(buffers);
    }
    buffers.recycle();
    PageReadStore rowGroup = file.readNextFilteredRowGroup();
    Undecodable.unless(rowGroup != null && rowGroup.getRowCount() > 0, "too few row groups");
    rowsLeftInGroup = rowGroup.getRowCount();
    rowIndexes = rowGroup.getRowIndexes().orElse(null);
    nextRow = 0;
    for (LeafReader leaf : leaves) {
      leaf.startRowGroup(rowGroup);
    }
  }

  /** Pages were skipped by their statistics, and those of other columns end at other rows. */
  private void readThoseThatMayPass(int rows) throws IOException {
    long first = rowIndexes.nextLong();
    int count = 1;
    for (int i = 1; i < rows; i++, count++) {
      long row = rowIndexes.nextLong();
      if (row != first + count) {
        read(first, count);
        first = row;
        count = 0;
      }
    }
    read(first, count);
  }

  private void read(long first, int rows) throws IOException {
    for (LeafReader leaf : leaves) {
      leaf.read(first, rows);
    }
  }
}
