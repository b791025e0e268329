package io.bowstring.operator.grouped;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.input.Group;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Cuts sorted rows into a window's partitions, as Spark does: where the bytes of the key change.
 */
public record WindowGrouping(List<Expression> keys, List<Attribute> columns) implements Grouping {
  @Override
  public Iterator<Group> cut(Iterator<InternalRow> rows) {
    return new Partitions(rows, Attributes.projection(keys, columns));
  }

  private static final class Partitions implements Iterator<Group> {
    private final Iterator<InternalRow> rows;
    private final UnsafeProjection keyOf;
    private InternalRow pending;
    private UnsafeRow pendingKey;

    Partitions(Iterator<InternalRow> rows, UnsafeProjection keyOf) {
      this.rows = rows;
      this.keyOf = keyOf;
    }

    @Override
    public boolean hasNext() {
      if (pending == null && rows.hasNext()) {
        pending = rows.next();
        pendingKey = keyOf.apply(pending);
      }
      return pending != null;
    }

    @Override
    public Group next() {
      UnsafeRow key = pendingKey.copy();
      return new RowGroup(
          key, Iterators.generate(() -> hasNext() && pendingKey.equals(key), this::takeRow));
    }

    private InternalRow takeRow() {
      InternalRow row = pending;
      pending = null;
      return row;
    }
  }
}
