package io.bowstring.operator;

import io.bowstring.encode.BatchEncoder;
import org.apache.spark.sql.catalyst.InternalRow;

/** Feeds a selection of each row. */
final class RowFeed implements Feed {
  private final scala.collection.Iterator<InternalRow> rows;
  private final Selection selection;
  private final Tap tap;

  RowFeed(scala.collection.Iterator<InternalRow> rows, Selection selection, Tap tap) {
    this.rows = rows;
    this.selection = selection;
    this.tap = tap;
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public int fill(BatchEncoder batch, int limit) {
    int taken = 0;
    for (; taken < limit && !batch.isFull() && rows.hasNext(); taken++) {
      InternalRow row = rows.next();
      tap.add(row);
      selection.append(row, batch);
    }
    return taken;
  }
}
