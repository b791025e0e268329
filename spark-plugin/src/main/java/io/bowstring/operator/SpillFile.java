package io.bowstring.operator;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.serializer.SerializerManager;

/**
 * Blocks written once and read once, in order, encrypted as Spark's settings ask. It is deleted
 * once all are read, or when its queue closes it.
 */
final class SpillFile implements Closeable {
  private final SerializerManager serializers = SparkEnv.get().serializerManager();
  private final File file =
      SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2();
  private final OutputStream out;
  private InputStream in;
  private int unread;

  SpillFile() throws IOException {
    out = serializers.wrapForEncryption(Files.newOutputStream(file.toPath()));
  }

  void write(byte[] block) throws IOException {
    out.write(block);
    unread++;
  }

  /** Ends the writing, and returns the file's size. */
  long finish() throws IOException {
    out.close();
    return file.length();
  }

  byte[] read(int length) throws IOException {
    if (in == null) {
      in = serializers.wrapForEncryption(Files.newInputStream(file.toPath()));
    }
    byte[] block = new byte[length];
    new DataInputStream(in).readFully(block);
    if (--unread == 0) {
      close();
    }
    return block;
  }

  @Override
  public void close() throws IOException {
    try (out;
        InputStream reading = in) {
      Files.deleteIfExists(file.toPath());
    }
  }
}
