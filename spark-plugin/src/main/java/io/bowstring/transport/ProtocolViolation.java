package io.bowstring.transport;

/** The worker sent something that the protocol does not allow. */
public final class ProtocolViolation extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ProtocolViolation(String problem) {
    super("Malformed data from the Python worker: " + problem);
  }
}
