package io.bowstring.operator;

import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.AbstractIterator;

/**
 * Cuts sorted rows into a window's partitions, as Spark does: where the bytes of the key change.
 */
final class WindowPartitions implements Iterator<scala.collection.Iterator<InternalRow>> {
  private final scala.collection.Iterator<InternalRow> rows;
  private final UnsafeProjection keyOf;
  private final Tap tap;
  private InternalRow pending;
  private UnsafeRow pendingKey;

  WindowPartitions(scala.collection.Iterator<InternalRow> rows, UnsafeProjection keyOf, Tap tap) {
    this.rows = rows;
    this.keyOf = keyOf;
    this.tap = tap;
  }

  @Override
  public boolean hasNext() {
    if (pending == null && rows.hasNext()) {
      pending = rows.next();
      pendingKey = keyOf.apply(pending);
    }
    return pending != null;
  }

  /** The next partition, which must be read to its end. */
  @Override
  public scala.collection.Iterator<InternalRow> next() {
    UnsafeRow key = pendingKey.copy();
    return new AbstractIterator<>() {
      @Override
      public boolean hasNext() {
        return WindowPartitions.this.hasNext() && pendingKey.equals(key);
      }

      @Override
      public InternalRow next() {
        InternalRow row = pending;
        pending = null;
        tap.add(row);
        return row;
      }
    };
  }
}
