package io.bowstring.exec;

import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.exchange.ExchangeMetrics;
import io.bowstring.exchange.ShuffledRecords;
import io.bowstring.exchange.Splitter;
import io.bowstring.exchange.Splitting;
import io.bowstring.shim.ExchangeRoute;
import io.bowstring.shim.RowChecksum;
import io.bowstring.shim.Shims;
import io.bowstring.shim.Shuffles;
import java.util.List;
import java.util.Map;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.sql.types.StructType;
import scala.Product2;
import scala.Tuple2;
import scala.concurrent.Future$;

/**
 * Sends an exchange's rows through Spark's shuffle as column chunks. Its child gives {@code input}.
 */
public record ChunkRoute(Format input) implements ExchangeRoute {
  private static final String CHUNKS_WRITTEN = "chunksWritten";
  private static final String BYTES_SAVED = "bytesSaved";

  private record Writers(Splitting splitting, Format input, boolean writerKeepsRecords)
      implements PartitionEvaluatorFactory<Object, Product2<Object, InternalRow>> {
    @Override
    public PartitionEvaluator<Object, Product2<Object, InternalRow>> createEvaluator() {
      return (partition, inputs) ->
          Scala.iterator(
              Iterators.map(
                  Splitter.of(splitting, input.inputOf(inputs.head())),
                  record ->
                      new Tuple2<>(
                          record.partition(),
                          writerKeepsRecords ? record.bytes().copy() : record.bytes())));
    }
  }

  private record Readers(StructType schema, SQLMetric recordsRead)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (partition, inputs) ->
          new InputAsRows(ShuffledRecords.of(Scala.iterator(inputs.head()), schema, recordsRead));
    }
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics(
      ShuffleExchangeExec node, ShuffleExchangeExec stock) {
    SparkContext context = node.sparkContext();
    Map<String, SQLMetric> all = Scala.javaMap(stock.metrics());
    all.putAll(Scala.javaMap(node.readMetrics()));
    all.put(CHUNKS_WRITTEN, SQLMetrics.createMetric(context, "column chunks written"));
    all.put(BYTES_SAVED, SQLMetrics.createSizeMetric(context, "estimated shuffle bytes saved", -1));
    return Scala.map(all);
  }

  @Override
  public ShuffleDependency<Object, InternalRow, InternalRow> dependency(ShuffleExchangeExec node) {
    SparkContext context = node.sparkContext();
    HashPartitioning partitioning = (HashPartitioning) node.outputPartitioning();
    RowChecksum checksum = new RowChecksum();
    Splitting splitting =
        new Splitting(
            Scala.list(node.child().output()),
            partitioning.partitionIdExpression(),
            partitioning.numPartitions(),
            Settings.minChunkRows(node.conf()),
            Settings.maxTaskBytesAsRows(node.conf()),
            Shims.get().shuffles().wantsChecksum(node.conf()),
            checksum,
            new ExchangeMetrics(
                node.longMetric("dataSize"),
                node.longMetric(SQLShuffleWriteMetricsReporter.SHUFFLE_RECORDS_WRITTEN()),
                node.longMetric(CHUNKS_WRITTEN),
                node.longMetric(BYTES_SAVED)));
    // Only Spark's own manager is known to serialize each record at once.
    boolean writerKeepsRecords =
        !context.conf().get("spark.shuffle.manager", "sort").equals("sort")
            || partitioning.numPartitions()
                > SortShuffleManager.MAX_SHUFFLE_OUTPUT_PARTITIONS_FOR_SERIALIZED_MODE();
    Shuffles.Parts parts =
        new Shuffles.Parts(
            input
                .execute(node.child())
                .mapPartitionsWithEvaluator(
                    new Writers(splitting, input, writerKeepsRecords), Scala.tag(Product2.class)),
            new PartitionIdPassthrough(partitioning.numPartitions()),
            new UnsafeRowSerializer(splitting.columns().size(), null),
            ShuffleExchangeExec.createShuffleWriteProcessor(node.metrics()),
            checksum);
    SQLMetric partitions = node.longMetric("numPartitions");
    partitions.set(partitioning.numPartitions());
    SQLMetrics.postDriverMetricUpdates(
        context,
        context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(List.of(partitions)));
    return Shims.get().shuffles().dependency(parts, node.conf());
  }

  @Override
  public scala.concurrent.Future<MapOutputStatistics> statistics(ShuffleExchangeExec node) {
    return node.numMappers() == 0
        ? Future$.MODULE$.successful(null)
        : StatisticsAsRows.submit(
            node.sparkContext(), node.shuffleDependency(), node.longMetric(BYTES_SAVED));
  }

  @Override
  public RDD<InternalRow> rowsOf(ShuffleExchangeExec node, RDD<InternalRow> records) {
    SQLMetric recordsRead = node.longMetric(SQLShuffleReadMetricsReporter.RECORDS_READ());
    return records.mapPartitionsWithEvaluator(
        new Readers(node.schema(), recordsRead), Scala.tag(InternalRow.class));
  }
}
