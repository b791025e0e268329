package io.bowstring.operator.grouped;

import io.bowstring.catalyst.Iterators;
import io.bowstring.encode.BatchLimits;
import io.bowstring.input.ArrowInputWriter;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.SingleStream;
import io.bowstring.shim.Shims;
import io.bowstring.transport.Outbox;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.internal.SQLConf;

/** For each group: how many sides it has, then an Arrow stream for each side. A zero ends them. */
final class GroupStreams implements Outbox.Producer {
  private final List<ArrowInputWriter> writers;
  private final Iterator<List<InputCursor>> groups;
  private final InputListener listener;
  private List<InputCursor> group;
  private int side;
  private boolean started;

  GroupStreams(
      List<ArrowInputWriter> writers, Iterator<List<InputCursor>> groups, InputListener listener) {
    this.listener = listener;
    this.writers = writers;
    this.groups = groups;
  }

  /** The limits of a batch within a group. */
  static BatchLimits limits() {
    return Shims.get().batching().streamsEachGroup()
        ? BatchLimits.of(SQLConf.get())
        : BatchLimits.NONE;
  }

  /** Groups with one side, as the running Spark sends them. */
  static Outbox.Producer of(
      ArrowInputWriter writer, Iterator<InputCursor> groups, InputListener listener) {
    return Shims.get().batching().streamsEachGroup()
        ? new GroupStreams(List.of(writer), Iterators.map(groups, List::of), listener)
        : new SingleStream(writer, groups, listener);
  }

  @Override
  public boolean writeNext(Outbox out) {
    if (group == null) {
      if (!groups.hasNext()) {
        out.writeInt(0);
        return false;
      }
      if (!started) {
        // Before 4.2, Spark refuses duplicate names only in the streams of groups.
        writers.forEach(ArrowInputWriter::requireDistinctFields);
        started = true;
      }
      group = groups.next();
      side = 0;
      out.writeInt(group.size());
      writers.get(0).startStream(out);
    }
    writers.get(side).writeBatch(out, group.get(side));
    out.carry(listener.endBatch());
    if (!group.get(side).hasNext()) {
      writers.get(side++).endStream(out);
      if (side < group.size()) {
        writers.get(side).startStream(out);
      } else {
        group = null;
      }
    }
    return true;
  }
}
