package io.bowstring.shim;

import java.io.Serializable;

/** A task's checksum of its rows. The task's copy of a shuffle and of its input share one. */
public final class RowChecksum implements Serializable {
  private static final long serialVersionUID = 1L;

  private long value;

  public void add(long hashes) {
    value += hashes;
  }

  public long value() {
    return value;
  }
}
