package io.bowstring.parquet;

import io.bowstring.probe.Probe;
import io.bowstring.vector.Layout;
import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** A scan's function from a file to its batches, in place of the one that Spark built. */
public final class DecodingReader
    implements Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>, Serializable {
  private static final long serialVersionUID = 1L;

  /** A file that Spark split counts once for each part. */
  public record Metrics(SQLMetric filesDecoded, SQLMetric filesLeftToSpark)
      implements Serializable {}

  private final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> stock;
  private final StructType columns;
  private final Metrics metrics;
  private transient Layout layout;

  /** {@code columns} are those that are read from files. */
  public DecodingReader(
      Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> stock,
      StructType columns,
      Metrics metrics) {
    this.stock = stock;
    this.columns = columns;
    this.metrics = metrics;
  }

  /** As with Spark's own, the elements are batches in spite of their type. */
  @Override
  @SuppressWarnings("unchecked")
  public scala.collection.Iterator<InternalRow> apply(PartitionedFile file) {
    return (scala.collection.Iterator<InternalRow>)
        (scala.collection.Iterator<?>) new FileBatches(this, file);
  }

  /**
   * Spark's reader, which gives its batches even if the scan is so wide that it would give rows.
   */
  scala.collection.Iterator<?> open(PartitionedFile file) {
    scala.collection.Iterator<?> opened = stock.apply(file);
    vectorizedReaderOf(opened).ifPresent(VectorizedParquetRecordReader::enableReturningBatches);
    return opened;
  }

  static Optional<VectorizedParquetRecordReader> vectorizedReaderOf(Object iterator) {
    return iterator instanceof RecordReaderIterator<?>
            && Probe.PARQUET.orElseThrow().reader().get(iterator)
                instanceof VectorizedParquetRecordReader reader
            && reader.getClass() == VectorizedParquetRecordReader.class
        ? Optional.of(reader)
        : Optional.empty();
  }

  Layout layout() {
    layout = layout == null ? Layout.of(columns) : layout;
    return layout;
  }

  Metrics metrics() {
    return metrics;
  }
}
