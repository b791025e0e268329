package io.bowstring.input;

import io.bowstring.encode.BatchEncoder;
import java.util.Iterator;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.InternalRow;

/** Reads all columns of a stage that writes most of its rows into the batch itself. */
final class GeneratedCursor implements InputCursor {
  private final Iterator<InternalRow> rows;
  private final ValueHandoff handoff;

  GeneratedCursor(Input.Generated source) {
    rows = source.rows();
    handoff = source.handoff();
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public int fill(BatchEncoder batch, int limit) {
    int start = batch.rows();
    IntPredicate hasRoom = unused -> batch.rows() - start < limit && !batch.isFull();
    while (hasRoom.test(0) && handoff.writeUntilRow(rows, batch, hasRoom) && hasRoom.test(0)) {
      batch.append(rows.next(), null);
    }
    return batch.rows() - start;
  }
}
