package io.bowstring.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bowstring.encode.BatchLimits;
import io.bowstring.ipc.RandomTable;
import io.bowstring.ipc.ResultFormat;
import io.bowstring.ipc.SparkBatches;
import io.bowstring.ipc.StreamReader;
import io.bowstring.vector.Projections;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** What a worker sends is read as Spark reads it, or ends in an exception that leaks nothing. */
final class WorkerOutputTest {
  private static final int[] EXTREMES = {0, 1, -1, 127, 1 << 20, Integer.MAX_VALUE, -1 << 31};

  @Property(seed = "1", tries = 150)
  void validOutputGivesItsRows(@ForAll long seed, @ForAll @IntRange(max = 100) int rows)
      throws IOException {
    RandomTable table = new RandomTable(new Random(seed), 4, rows);
    UnsafeProjection toUnsafe = Projections.toUnsafe(table.schema());

    assertThat(read(table, toUnsafe, framesOf(table)))
        .isEqualTo(table.rows().stream().map(row -> toUnsafe.apply(row).copy()).toList());
  }

  @Property(seed = "1", tries = 50)
  void outputThatEndsEarlyIsAnError(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    RandomTable table = new RandomTable(random, 2, 20);
    byte[] frames = framesOf(table);
    byte[] cut = Arrays.copyOf(frames, random.nextInt(frames.length));

    assertThatThrownBy(() -> read(table, Projections.toUnsafe(table.schema()), cut))
        .isInstanceOf(EOFException.class);
  }

  @Property(seed = "1", tries = 60)
  void damagedOutputNeverCrashesOrLeaks(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    RandomTable table = new RandomTable(random, 3, 12);
    UnsafeProjection toUnsafe = Projections.toUnsafe(table.schema());
    byte[] frames = framesOf(table);
    int refused = 0;
    for (int attempt = 0; attempt < 300; attempt++) {
      byte[] damaged = damage(frames, random);
      Throwable thrown = catchThrowable(() -> read(table, toUnsafe, damaged));
      if (thrown != null) {
        refused++;
        assertThat(thrown).isInstanceOf(Exception.class).hasNoSuppressedExceptions();
        assertThat(String.valueOf(thrown.getMessage())).doesNotContain("leaked");
      }
    }
    assertThat(refused).isPositive();
  }

  private static byte[] damage(byte[] frames, Random random) {
    ByteBuffer bytes = ByteBuffer.wrap(frames.clone());
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      int at = random.nextInt(frames.length - Integer.BYTES);
      int extreme = EXTREMES[random.nextInt(EXTREMES.length)];
      switch (random.nextInt(3)) {
        case 0 -> bytes.put(at, (byte) random.nextInt());
        case 1 -> bytes.putInt(at & -Integer.BYTES, extreme);
        default -> bytes.putInt(at & -Integer.BYTES, Integer.reverseBytes(extreme));
      }
    }
    return bytes.array();
  }

  /** A greeting that offers no shared memory, then the table as one inline piece. */
  private static byte[] framesOf(RandomTable table) throws IOException {
    byte[] stream;
    try (BufferAllocator allocator = new RootAllocator()) {
      BatchLimits limits = new BatchLimits(9, Long.MAX_VALUE);
      stream = SparkBatches.streamOf(table, table.arrowSchema(false), limits, allocator);
    }
    ByteBuffer frames = ByteBuffer.allocate(64 + stream.length);
    frames.putInt(Frame.HELLO).putInt(0).putInt(0).putInt(0).putInt(1).putInt(-1).putLong(0);
    frames.putInt(Frame.LAST_OUTPUT).putInt(0).putInt(0).putInt(1);
    return frames.putLong(Frame.INLINE).putLong(stream.length).put(stream).array();
  }

  private static List<UnsafeRow> read(RandomTable table, UnsafeProjection toUnsafe, byte[] frames)
      throws IOException {
    // The link's answers go nowhere, as they do once a worker has gone.
    SocketChannel closed = SocketChannel.open();
    closed.close();
    ResultFormat format = ResultFormat.flat(table.schema());
    List<UnsafeRow> rows = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator(64 << 20);
        Link link = new FramedLink(unused -> false, allocator, closed, 0);
        StreamReader reader =
            new StreamReader(
                link.open(new DataInputStream(new ByteArrayInputStream(frames))),
                format,
                allocator)) {
      for (ColumnarBatch batch = reader.next(); batch != null; batch = reader.next()) {
        batch.rowIterator().forEachRemaining(row -> rows.add(toUnsafe.apply(row).copy()));
      }
    }
    return rows;
  }
}
