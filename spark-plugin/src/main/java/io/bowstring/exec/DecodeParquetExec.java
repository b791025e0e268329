package io.bowstring.exec;

import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.parquet.DecodingReader;
import io.bowstring.probe.Probe;
import io.bowstring.shim.Shims;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.Option;

/** Reads the files that Spark's scan has chosen, with its pages decoded into Arrow's layout. */
public final class DecodeParquetExec extends ColumnarDelegatingExec {
  private static final long serialVersionUID = 1L;

  /** Keeps the scan's own metrics. One that would have given rows has no time. */
  private record Meters(SQLMetric rows, Option<SQLMetric> time)
      implements PartitionEvaluatorFactory<Object, ColumnarBatch> {
    @Override
    public PartitionEvaluator<Object, ColumnarBatch> createEvaluator() {
      return (partition, inputs) -> Scala.iterator(metered(inputs.head()));
    }

    private Iterator<ColumnarBatch> metered(scala.collection.Iterator<Object> batches) {
      long[] nanos = {0};
      return Iterators.generate(
          () -> {
            long start = System.nanoTime();
            boolean hasNext = batches.hasNext();
            nanos[0] += System.nanoTime() - start;
            if (time.isDefined()) {
              time.get().add(nanos[0] / 1_000_000);
            }
            nanos[0] %= 1_000_000;
            return hasNext;
          },
          () -> {
            ColumnarBatch batch = (ColumnarBatch) batches.next();
            rows.add(batch.numRows());
            return batch;
          });
    }
  }

  private DecodingReader.Metrics files;

  private DecodeParquetExec(SparkPlan transition) {
    super(transition);
  }

  /** The node above {@code plan}, if that is a scan which it can decode. */
  public static Optional<SparkPlan> over(SparkPlan plan) {
    return plan.getClass() == FileSourceScanExec.class && canDecode((FileSourceScanExec) plan)
        ? Optional.of(new DecodeParquetExec(new RowToColumnarExec(plan)))
        : Optional.empty();
  }

  private static boolean canDecode(FileSourceScanExec scan) {
    return Settings.decodesParquet(scan.conf())
        && Probe.PARQUET.isPresent()
        && scan.relation().fileFormat() instanceof ParquetFileFormat
        && (scan.supportsColumnar() || isOnlyTooWide(scan))
        // Such a scan merges its partitions itself.
        && !(scan.outputPartitioning() instanceof SinglePartition$);
  }

  /** Spark would still read batches, but hand them over a row at a time. */
  private static boolean isOnlyTooWide(FileSourceScanExec scan) {
    return scan.conf().wholeStageEnabled()
        && scan.relation().fileFormat().getClass() == ParquetFileFormat.class
        && scan.relation().fileFormat().supportBatch(scan.relation().sparkSession(), scan.schema())
        && !Shims.get().scans().readsArchives(scan);
  }

  @Override
  DelegatingExec with(SparkPlan other) {
    return new DecodeParquetExec(other);
  }

  @Override
  public String nodeName() {
    return "BowstringDecodeParquet";
  }

  private synchronized DecodingReader.Metrics files() {
    if (files == null) {
      files =
          new DecodingReader.Metrics(
              SQLMetrics.createMetric(sparkContext(), "files decoded"),
              SQLMetrics.createMetric(sparkContext(), "files left to Spark's reader"));
    }
    return files;
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(
        Map.of(
            "filesDecoded",
            files().filesDecoded(),
            "filesLeftToSpark",
            files().filesLeftToSpark()));
  }

  @Override
  @SuppressWarnings("unchecked")
  public RDD<ColumnarBatch> doExecuteColumnar() {
    FileSourceScanExec scan = (FileSourceScanExec) children().head();
    // Its partitions may be pruned by subqueries.
    FileScanRDD planned = (FileScanRDD) scan.executeQuery(scan::inputRDD);
    var sparksReader =
        (Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>)
            Probe.PARQUET.orElseThrow().readFunction().get(planned);
    RDD<?> decoded =
        new FileScanRDD(
            scan.relation().sparkSession(),
            new DecodingReader(sparksReader, scan.requiredSchema(), files()),
            planned.filePartitions(),
            planned.readSchema(),
            planned.metadataColumns(),
            scan.relation().fileFormat().fileConstantMetadataExtractors(),
            new FileSourceOptions(scan.relation().options()));
    return ((RDD<Object>) decoded)
        .mapPartitionsWithEvaluator(
            new Meters(scan.longMetric("numOutputRows"), scan.metrics().get("scanTime")),
            Scala.tag(ColumnarBatch.class));
  }
}
