package io.bowstring.parquet;

import io.bowstring.catalyst.Scala;
import io.bowstring.probe.Probe;
import java.util.List;
import java.util.Set;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** What Spark's reader has found out about a file, before it has read a page. */
final class OpenedFile {
  private static final String NO_CHANGE_OF_CALENDAR = "CORRECTED";

  private final Probe.ParquetFields fields = Probe.PARQUET.orElseThrow();
  private final VectorizedParquetRecordReader reader;
  private final ParquetFileReader file;

  OpenedFile(VectorizedParquetRecordReader reader) {
    this.reader = reader;
    file = (ParquetFileReader) fields.file().get(fields.rowGroups().get(reader));
    Undecodable.unless(fields.rowIndexes().get(reader) == null, "a column of row indexes");
    Undecodable.unless(
        file.getFileMetaData().getEncryptionType() == FileMetaData.EncryptionType.UNENCRYPTED,
        "encryption");
  }

  /** Its row groups and pages are already those of the split that may pass the filters. */
  ParquetFileReader readingInto(PageBuffers buffers) {
    ParquetReadOptions options = (ParquetReadOptions) fields.options().get(file);
    fields.allocator().set(options, buffers);
    long largestChunk =
        file.getRowGroups().stream()
            .flatMap(rowGroup -> rowGroup.getColumns().stream())
            .mapToLong(ColumnChunkMetaData::getTotalUncompressedSize)
            .max()
            .orElse(0);
    fields.codecs().set(options, buffers.codecs(options.getCodecFactory(), largestChunk));
    return file;
  }

  long rows() {
    return (Long) fields.rows().get(reader);
  }

  int batchRows() {
    return (Integer) fields.batchRows().get(reader);
  }

  List<ParquetColumn> columns() {
    return Scala.list(((ParquetColumn) fields.columns().get(reader)).children());
  }

  boolean lacks(ParquetColumn column) {
    return ((Set<?>) fields.missingColumns().get(reader)).contains(column);
  }

  /** Spark's batch, in which those of partition columns and missing columns are already filled. */
  ColumnarBatch vectors() {
    return reader.resultBatch();
  }

  LeafTypes types() {
    return new LeafTypes(
        NO_CHANGE_OF_CALENDAR.equals(fields.calendar().get(reader)),
        NO_CHANGE_OF_CALENDAR.equals(fields.int96Calendar().get(reader))
            && fields.int96Zone().get(reader) == null);
  }
}
