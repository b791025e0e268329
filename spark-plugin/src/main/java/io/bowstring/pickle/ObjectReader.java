package io.bowstring.pickle;

import java.io.IOException;
import java.util.List;
import net.razorvine.pickle.Unpickler;
import org.apache.commons.io.input.UnsynchronizedByteArrayInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Reads pickled lists with Spark's unpickler. */
public final class ObjectReader {
  private final Unpickler unpickler = new Unpickler();

  public List<?> read(byte[] pickle) {
    try {
      // The unpickler reads a byte at a time, and the JDK's stream would take a lock for each.
      return (List<?>)
          unpickler.load(UnsynchronizedByteArrayInputStream.builder().setByteArray(pickle).get());
    } catch (IOException e) {
      return ExceptionUtils.rethrow(e);
    }
  }
}
