package io.bowstring.operator.grouped;

import io.bowstring.catalyst.SortedGroups;
import io.bowstring.input.Group;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Cuts sorted rows where their keys stop comparing as equal. */
public record SortedGrouping(List<? extends Expression> keys, List<Attribute> columns)
    implements Grouping {
  @Override
  public Iterator<Group> cut(Iterator<InternalRow> rows) {
    return SortedGroups.of(rows, keys, columns, RowGroup::new);
  }
}
