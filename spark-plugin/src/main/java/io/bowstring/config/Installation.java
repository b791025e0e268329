package io.bowstring.config;

import io.bowstring.shim.Shims;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What keeps Bowstring from running in this application, if anything does. */
public final class Installation {
  private static final String VERSION_FILE = "io/bowstring/version.txt";

  private static volatile String problem;

  private Installation() {}

  public static Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  /** From now on, every plan is left to Spark for this reason. Null clears it. */
  public static void setProblem(String reason) {
    problem = reason;
  }

  public static String version() {
    return read(Installation.class.getClassLoader().getResource(VERSION_FILE));
  }

  public static Optional<String> checkPlatform(String sparkVersion) {
    if (Shims.minorOf(sparkVersion).isEmpty()) {
      return Optional.of(
          "Bowstring "
              + version()
              + " supports Spark "
              + String.join(", ", Shims.SUPPORTED_MINORS)
              + ", and this is Spark "
              + sparkVersion
              + ".");
    }
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)
        ? Optional.empty()
        : Optional.of("Bowstring supports only little-endian processors.");
  }

  /** Copies of one version are harmless, and usual where a jar is named in two settings. */
  public static Optional<String> checkCopies(ClassLoader loader) {
    Map<String, URL> byVersion = new TreeMap<>();
    loader.resources(VERSION_FILE).forEach(copy -> byVersion.putIfAbsent(read(copy), copy));
    return byVersion.size() < 2
        ? Optional.empty()
        : Optional.of(
            "The class path has several versions of Bowstring: "
                + byVersion
                + ". Remove all but one.");
  }

  private static String read(URL file) {
    try (InputStream in = file.openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + file, e);
    }
  }
}
