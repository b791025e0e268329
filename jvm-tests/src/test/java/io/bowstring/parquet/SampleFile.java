package io.bowstring.parquet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/** Writes a small file of random values, in several pages, for any Parquet schema. */
final class SampleFile {
  private static final int ROWS = 70;
  private static final CompressionCodecName[] CODECS = {
    CompressionCodecName.UNCOMPRESSED,
    CompressionCodecName.UNCOMPRESSED,
    CompressionCodecName.UNCOMPRESSED,
    CompressionCodecName.SNAPPY,
    CompressionCodecName.ZSTD,
    CompressionCodecName.GZIP,
    CompressionCodecName.LZ4_RAW
  };

  private SampleFile() {}

  /** The version, codec and use of dictionaries are drawn too. Returns the file's bytes. */
  static byte[] write(Path path, String field, Random random) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message sample {" + field + "}");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path))
            .withConf(new Configuration(false))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withType(schema)
            .withWriterVersion(
                random.nextInt(2) == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
            .withCompressionCodec(CODECS[random.nextInt(CODECS.length)])
            .withDictionaryEncoding(random.nextBoolean())
            .withPageWriteChecksumEnabled(false)
            .withPageRowCountLimit(30)
            .withMinRowCountForPageSizeCheck(1)
            .build()) {
      for (int row = 0; row < ROWS; row++) {
        writer.write(filled(new SimpleGroup(schema), random));
      }
    }
    return Files.readAllBytes(path);
  }

  private static Group filled(Group group, Random random) {
    for (Type field : group.getType().getFields()) {
      int times =
          switch (field.getRepetition()) {
            case REQUIRED -> 1;
            case OPTIONAL -> Math.min(1, random.nextInt(5));
            case REPEATED -> random.nextInt(4);
          };
      for (int i = 0; i < times; i++) {
        if (field.isPrimitive()) {
          add(group, field.asPrimitiveType(), random.nextInt(11) - 5);
        } else {
          filled(group.addGroup(field.getName()), random);
        }
      }
    }
    return group;
  }

  private static void add(Group group, PrimitiveType field, int value) {
    String name = field.getName();
    switch (field.getPrimitiveTypeName()) {
      case BOOLEAN -> group.add(name, value > 0);
      case INT32 -> group.add(name, value * 23);
      case INT64 -> group.add(name, value * 123_456_789_012L);
      case FLOAT -> group.add(name, value / 3f);
      case DOUBLE -> group.add(name, value / 3d);
      case INT96 -> group.add(name, new NanoTime(2_450_000 + value, 1_000_000L * (value + 5)));
      case BINARY -> group.add(name, "é".repeat(value + 5));
      case FIXED_LEN_BYTE_ARRAY -> {
        byte[] bytes = new byte[field.getTypeLength()];
        bytes[bytes.length - 2] = (byte) value;
        group.add(name, Binary.fromConstantByteArray(bytes));
      }
    }
  }
}
