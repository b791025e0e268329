package io.bowstring.transport;

/** What has moved between this task and its worker since the last report. */
public final class Traffic {
  /** Receives byte counts by route, and the time spent blocked on the worker. */
  public interface Listener {
    void accept(long sharedBytes, long referencedBytes, long socketBytes, long waitNanos);
  }

  long sharedBytes;
  long referencedBytes;
  long socketBytes;
  long waitNanos;

  public void reportTo(Listener listener) {
    listener.accept(sharedBytes, referencedBytes, socketBytes, waitNanos);
    sharedBytes = 0;
    referencedBytes = 0;
    socketBytes = 0;
    waitNanos = 0;
  }
}
