package io.bowstring.grouping;

import io.bowstring.catalyst.Iterators;
import io.bowstring.encode.BatchEncoder;
import io.bowstring.input.Group;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.InputProjection;
import io.bowstring.vector.Selection;
import java.util.Iterator;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** The rows of one key, which are gathered from where the sorter holds them. */
record GatheredGroup(UnsafeRow key, GroupSorter sorter, Supplier<UnsafeProjection> toUnsafe)
    implements Group {
  boolean hasRows() {
    return key.equals(sorter.key());
  }

  @Override
  public Iterator<InternalRow> rows() {
    return Iterators.generate(
        this::hasRows, () -> toUnsafe.get().apply(sorter.read(rows -> 1).row(0)));
  }

  @Override
  public InputCursor cursor(InputProjection values, InputListener listener) {
    return new InputCursor() {
      @Override
      public boolean hasNext() {
        return hasRows();
      }

      @Override
      public int fill(BatchEncoder batch, int limit) {
        int taken = 0;
        while (taken < limit && !batch.isFull() && hasRows()) {
          int wanted = limit - taken;
          Selection sent =
              sorter.read(rows -> append(rows.slice(0, Math.min(wanted, rows.count())), batch));
          listener.add(sent);
          taken += sent.count();
        }
        return taken;
      }

      private int append(Selection rows, BatchEncoder batch) {
        return values.append(values.isPlainColumns() ? rows : sorter.together(rows), batch);
      }
    };
  }
}
