package io.bowstring.transport;

import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;

/** The worker died with messages unread, so its socket was reset rather than closed. */
public final class WorkerGone extends IOException {
  private static final long serialVersionUID = 1L;

  private final Duration silence;

  WorkerGone(SocketException reset, Duration silence) {
    super(reset.getMessage(), reset);
    this.silence = silence;
  }

  /** How long the task had been waiting for it. */
  public Duration silence() {
    return silence;
  }
}
