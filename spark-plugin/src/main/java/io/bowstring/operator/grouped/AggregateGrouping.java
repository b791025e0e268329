package io.bowstring.operator.grouped;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.SortedGroups;
import io.bowstring.input.Group;
import io.bowstring.shim.AggregateParts;
import io.bowstring.shim.Shims;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The groups of an aggregate: all rows if it has no key, and with its sessions merged if it has
 * any.
 */
public record AggregateGrouping(AggregateParts parts, List<Attribute> columns) implements Grouping {
  @Override
  public Iterator<Group> cut(Iterator<InternalRow> sorted) {
    if (!sorted.hasNext()) {
      return Collections.emptyIterator();
    }
    Iterator<InternalRow> rows =
        parts.hasSessions()
            ? Shims.get().aggregates().mergeSessions(sorted, parts, columns, SQLConf.get())
            : sorted;
    return parts.keys().isEmpty()
        ? List.<Group>of(new RowGroup(new UnsafeRow(), rows)).iterator()
        : SortedGroups.of(rows, Attributes.expressions(parts.grouping()), columns, RowGroup::new);
  }
}
