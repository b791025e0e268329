package io.bowstring.operator;

import io.bowstring.encode.BatchEncoder;

/** Rows on their way to Python. */
interface Feed {
  /** Whether a row is left. */
  boolean hasNext();

  /** Appends up to {@code limit} rows, until the batch is full, and returns how many. */
  int fill(BatchEncoder batch, int limit);

  /** The next {@code rows} rows, as a feed of their own. */
  default Feed take(int rows) {
    Feed whole = this;
    return new Feed() {
      private int left = rows;

      @Override
      public boolean hasNext() {
        return left > 0 && whole.hasNext();
      }

      @Override
      public int fill(BatchEncoder batch, int limit) {
        int taken = whole.fill(batch, Math.min(left, limit));
        left -= taken;
        return taken;
      }
    };
  }
}
