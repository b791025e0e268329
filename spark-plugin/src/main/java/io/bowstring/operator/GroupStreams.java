package io.bowstring.operator;

import io.bowstring.encode.BatchLimits;
import io.bowstring.shim.Shims;
import io.bowstring.transport.Outbox;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.internal.SQLConf;

/** For each group: how many sides it has, then an Arrow stream for each side. A zero ends them. */
final class GroupStreams implements Outbox.Producer {
  private final List<Sender> senders;
  private final Iterator<List<Feed>> groups;
  private List<Feed> group;
  private int side;
  private boolean started;

  GroupStreams(List<Sender> senders, Iterator<List<Feed>> groups) {
    this.senders = senders;
    this.groups = groups;
  }

  /** The limits of a batch within a group. */
  static BatchLimits limits() {
    return Shims.get().streamsEachGroup() ? BatchLimits.of(SQLConf.get()) : BatchLimits.NONE;
  }

  /** Groups with one side, as the running Spark sends them. */
  static Outbox.Producer of(Sender sender, Iterator<Feed> groups) {
    return Shims.get().streamsEachGroup()
        ? new GroupStreams(List.of(sender), Iterators.map(groups, List::of))
        : new SingleStream(sender, groups, Tap.NONE);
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
        senders.forEach(Sender::requireDistinctFields);
        started = true;
      }
      group = groups.next();
      side = 0;
      out.writeInt(group.size());
      senders.get(0).startStream(out);
    }
    senders.get(side).writeBatch(out, group.get(side));
    if (!group.get(side).hasNext()) {
      senders.get(side++).endStream(out);
      if (side < group.size()) {
        senders.get(side).startStream(out);
      } else {
        group = null;
      }
    }
    return true;
  }
}
