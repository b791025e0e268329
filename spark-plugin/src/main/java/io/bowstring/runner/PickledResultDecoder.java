package io.bowstring.runner;

import io.bowstring.transport.Inbox;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Results that are pickled lists, each in a section of its own. */
public final class PickledResultDecoder<T> implements ResultDecoder<T> {
  private final Function<byte[], T> load;
  private final ToIntFunction<T> rowsIn;
  private Inbox inbox;
  private int length = -1;

  public PickledResultDecoder(Function<byte[], T> load, ToIntFunction<T> rowsIn) {
    this.load = load;
    this.rowsIn = rowsIn;
  }

  @Override
  public boolean startSection(int marker, Inbox from) {
    inbox = from;
    length = marker;
    return marker >= 0;
  }

  @Override
  public T next() throws IOException {
    if (length < 0) {
      return null;
    }
    byte[] pickle = inbox.readBytes(length);
    length = -1;
    return load.apply(pickle);
  }

  @Override
  public int rowsIn(T results) {
    return rowsIn.applyAsInt(results);
  }
}
