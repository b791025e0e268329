package io.bowstring.operator;

import io.bowstring.transport.Outbox;
import java.util.Iterator;

/** One Arrow stream, in which each part starts a batch and has at least one. */
final class SingleStream implements Outbox.Producer {
  private final Sender sender;
  private final Iterator<Feed> parts;
  private final Tap tap;
  private boolean started;
  private Feed part;

  SingleStream(Sender sender, Iterator<Feed> parts, Tap tap) {
    this.sender = sender;
    this.parts = parts;
    this.tap = tap;
  }

  /** The whole feed as one part, or as none if it is empty. */
  static Iterator<Feed> whole(Feed feed) {
    return Iterators.generate(feed::hasNext, () -> feed);
  }

  @Override
  public boolean writeNext(Outbox out) {
    if (!started) {
      started = true;
      sender.startStream(out);
    }
    if (part == null || !part.hasNext()) {
      if (!parts.hasNext()) {
        sender.endStream(out);
        return false;
      }
      part = parts.next();
    }
    sender.writeBatch(out, part);
    out.carry(tap.endBatch());
    return true;
  }
}
