package io.bowstring.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.bowstring.vector.Layout;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the decoder gives of a damaged file, before it gives up, Spark's reader gives too. */
class DamagedPagesTest {
  private static final int FILES = Integer.getInteger("parquet.fuzz.files", 3);
  private static final int MUTATIONS_OF_EACH = 40;
  private static final int BATCH_ROWS = 16;
  private static final long MAX_ALLOCATED_BYTES = 64 << 20;

  /** In a file's last chunk, parquet-java allocates whatever a page claims, for either reader. */
  private static final String INTACT_COLUMN = " required boolean last;";

  @TempDir Path folder;

  private final Configuration configuration = new Configuration(false);
  private StructType schema;
  private UnsafeProjection copier;
  private int pagesEnd;

  @ParameterizedTest
  @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  @ValueSource(
      strings = {
        "optional boolean a; required boolean b;",
        "optional int32 a (INTEGER(8,true)); required int32 b (INTEGER(32,false));",
        "required int64 a (INTEGER(64,false)); optional int64 b (TIMESTAMP(MILLIS,true));",
        "optional float a; required double b; optional int96 c;",
        "optional binary a (STRING); optional fixed_len_byte_array(3) b;",
        "optional int32 a (DECIMAL(5,2)); optional int64 b (DECIMAL(15,2));",
        "optional fixed_len_byte_array(4) a (DECIMAL(8,2));"
            + " optional fixed_len_byte_array(11) b (DECIMAL(25,2));",
        "optional group a { optional int32 b; required group c { required int32 d; } }",
        "optional group a (LIST) { repeated group list { optional binary element; } }",
        "optional group a (LIST) { repeated int32 array; } repeated int32 b;",
        "repeated group a { repeated boolean b; optional int32 c; repeated boolean d; }",
        "optional group a (MAP) { repeated group key_value { required int32 key;"
            + " optional group value { optional boolean b; repeated int32 c; } } }"
      })
  void givesOnlyWhatSparkGives(String fields) throws IOException {
    Random random = new Random(fields.hashCode());
    Path path = folder.resolve("sample.parquet");
    int refused = 0;
    for (int file = 0; file < FILES; file++) {
      byte[] intact = SampleFile.write(path, fields + INTACT_COLUMN, random);
      readFooter(path);
      List<InternalRow> whole = decoded(path);
      assertThat(whole).isEqualTo(readBySpark(path, Integer.MAX_VALUE));
      for (int mutation = 0; mutation < MUTATIONS_OF_EACH; mutation++) {
        Files.write(path, damaged(intact, random));
        long before = allocatedBytes();
        List<InternalRow> rows = decoded(path);
        String name = "mutation " + mutation + " of file " + file;
        assertThat(allocatedBytes() - before).as(name).isLessThan(MAX_ALLOCATED_BYTES);
        assertThat(rows).as(name).isEqualTo(readBySpark(path, rows.size()));
        refused += rows.size() < whole.size() ? 1 : 0;
      }
    }
    assertThat(refused).isStrictlyBetween(0, FILES * MUTATIONS_OF_EACH);
  }

  private byte[] damaged(byte[] intact, Random random) {
    byte[] bytes = intact.clone();
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      int at = 4 + random.nextInt(pagesEnd - 4);
      switch (random.nextInt(5)) {
        case 0 -> bytes[at] = (byte) random.nextInt();
        case 1 -> bytes[at] = (byte) (bytes[at] + (random.nextBoolean() ? 2 : -2));
        case 2 -> Arrays.fill(bytes, at, Math.min(pagesEnd, at + 4), (byte) -random.nextInt(2));
        default -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      }
    }
    return bytes;
  }

  private static long allocatedBytes() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }

  private void readFooter(Path path) throws IOException {
    try (ParquetFileReader file = ParquetFileReader.open(new LocalInputFile(path))) {
      schema =
          new ParquetToSparkSchemaConverter(new SQLConf())
              .convert(file.getFileMetaData().getSchema())
              .asNullable();
      List<ColumnChunkMetaData> chunks = file.getRowGroups().get(0).getColumns();
      pagesEnd = (int) chunks.get(chunks.size() - 1).getStartingPos();
    }
    copier = UnsafeProjection.create(schema);
    configuration.set("fs.file.impl", RawLocalFileSystem.class.getName());
    configuration.set("fs.file.impl.disable.cache", "true");
    configuration.set("parquet.hadoop.vectored.io.enabled", "false");
    configuration.set("parquet.read.support.class", ParquetReadSupport.class.getName());
    configuration.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), schema.json());
    for (String key :
        List.of("parquet.binaryAsString", "caseSensitive", "legacy.parquet.nanosAsLong")) {
      configuration.setBoolean("spark.sql." + key, false);
    }
    for (String key : List.of("parquet.int96AsTimestamp", "parquet.inferTimestampNTZ.enabled")) {
      configuration.setBoolean("spark.sql." + key, true);
    }
  }

  private VectorizedParquetRecordReader open(Path path) throws IOException {
    var reader =
        new VectorizedParquetRecordReader(
            null, "CORRECTED", "UTC", "CORRECTED", "UTC", false, BATCH_ROWS);
    var whole =
        new FileSplit(
            new org.apache.hadoop.fs.Path(path.toUri()), 0, Files.size(path), new String[0]);
    try {
      reader.initialize(whole, new TaskAttemptContextImpl(configuration, new TaskAttemptID()));
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return reader;
  }

  /** The rows of the batches before the first that is refused. */
  private List<InternalRow> decoded(Path path) throws IOException {
    List<InternalRow> rows = new ArrayList<>();
    try (VectorizedParquetRecordReader reader = open(path)) {
      FileDecoder decoder = new FileDecoder(new OpenedFile(reader), Layout.of(schema));
      for (ColumnarBatch batch = nextOf(decoder); batch != null; batch = nextOf(decoder)) {
        copyRows(batch, rows);
      }
    }
    return rows;
  }

  private static ColumnarBatch nextOf(FileDecoder decoder) {
    try {
      return decoder.next();
    } catch (IOException | RuntimeException refused) {
      return null;
    }
  }

  private List<InternalRow> readBySpark(Path path, int wanted) throws IOException {
    List<InternalRow> rows = new ArrayList<>();
    try (VectorizedParquetRecordReader reader = open(path)) {
      ColumnarBatch batch = reader.resultBatch();
      while (rows.size() < wanted && reader.nextBatch()) {
        copyRows(batch, rows);
      }
    }
    return rows;
  }

  private void copyRows(ColumnarBatch batch, List<InternalRow> rows) {
    batch.rowIterator().forEachRemaining(row -> rows.add(copier.apply(row).copy()));
  }
}
