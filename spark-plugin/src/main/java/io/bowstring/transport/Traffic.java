package io.bowstring.transport;

/** What has moved between a task and its worker, by route, and how long the task has waited. */
public final class Traffic {
  public long sharedBytes;
  public long referencedBytes;
  public long socketBytes;
  public long waitNanos;
}
