package io.bowstring.grouping;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.Projections;
import io.bowstring.input.Group;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.retention.SegmentCutter;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.Selection;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Groups one partition. It reports through the metrics of the sort that it replaces. */
public record HashGrouping(
    GroupKeys keys,
    int maxRowsInMemory,
    SQLMetric sortTime,
    SQLMetric peakMemory,
    SQLMetric spillSize)
    implements Serializable {
  /** Reads nothing until the first group or row is asked for. */
  public Input.Groups apply(Input source) {
    Iterator<Group> groups = OperatorContext.runUnreported(context -> groupsOf(context, source));
    return new Input.Groups(Iterators.flatMap(groups, Group::rows), groups);
  }

  private Iterator<Group> groupsOf(OperatorContext context, Input source) {
    InputCursor rows = SegmentCutter.cursorOver(context, source, keys.columns());
    if (!rows.hasNext()) {
      return Collections.emptyIterator();
    }
    GroupSorter sorter = new GroupSorter(context, this);
    sorter.addAll(rows);
    Supplier<UnsafeProjection> toUnsafe =
        Projections.lazilyToUnsafe(Attributes.schema(keys.columns()));
    return new Iterator<>() {
      private GatheredGroup last;

      @Override
      public boolean hasNext() {
        while (last != null && last.hasRows()) {
          sorter.read(Selection::count);
        }
        return sorter.key() != null;
      }

      @Override
      public Group next() {
        last = new GatheredGroup(sorter.key(), sorter, toUnsafe);
        return last;
      }
    };
  }
}
