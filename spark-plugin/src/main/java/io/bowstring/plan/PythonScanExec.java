package io.bowstring.plan;

import io.bowstring.operator.ColumnarOperator;
import io.bowstring.operator.Input;
import io.bowstring.operator.Iterators;
import io.bowstring.operator.MapOperator;
import io.bowstring.operator.Operator;
import io.bowstring.runner.Task;
import io.bowstring.shim.Scala;
import io.bowstring.shim.WorkerSettings;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.python.PythonInputPartition;
import org.apache.spark.sql.execution.datasources.v2.python.PythonPartitionReaderFactory;
import org.apache.spark.sql.execution.datasources.v2.python.PythonScan;
import org.apache.spark.sql.execution.datasources.v2.python.UserDefinedPythonDataSource;
import org.apache.spark.sql.execution.python.MapInArrowExec;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.reflect.ClassTag;

/** Reads a Python data source, which to the worker is a map over one pickled partition. */
final class PythonScanExec extends PythonExec {
  private static final long serialVersionUID = 1L;

  /** Counts what a scan of Spark's would report as read. */
  private record Counted(MapOperator read) implements ColumnarOperator {
    @Override
    public StructType output() {
      return read.output();
    }

    @Override
    public Iterator<ColumnarBatch> batches(Task task, List<Input> inputs) {
      return Iterators.map(
          read.batches(task, inputs),
          batch -> {
            task.context().taskMetrics().inputMetrics().incRecordsRead(batch.numRows());
            return batch;
          });
    }
  }

  private transient SparkPlan equivalentMap;

  PythonScanExec(SparkPlan scan, Mode mode) {
    super(scan, mode);
  }

  static boolean reads(SparkPlan node) {
    return node instanceof BatchScanExec scan && scan.scan() instanceof PythonScan;
  }

  @Override
  PythonExec with(SparkPlan other, Mode otherMode) {
    return new PythonScanExec(other, otherMode);
  }

  /** A map that never runs. It has the metrics that the worker's runner needs. */
  @Override
  synchronized SparkPlan pythonNode() {
    if (equivalentMap == null) {
      equivalentMap =
          new MapInArrowExec(Literal.TrueLiteral(), output(), stock, false, Option.empty());
    }
    return equivalentMap;
  }

  @Override
  public String simpleString(int maxFields) {
    return "Bowstring" + stock.simpleString(maxFields);
  }

  @Override
  public String verboseString(int maxFields) {
    return simpleString(maxFields);
  }

  @Override
  Operator operator(WorkerSettings settings) {
    PythonPartitionReaderFactory reader =
        (PythonPartitionReaderFactory) ((BatchScanExec) stock).readerFactory();
    return new Counted(
        DataSourceMaps.of(
            reader
                .org$apache$spark$sql$execution$datasources$v2$python$PythonPartitionReaderFactory$$source,
            reader
                .org$apache$spark$sql$execution$datasources$v2$python$PythonPartitionReaderFactory$$pickledReadFunc,
            UserDefinedPythonDataSource.readInputSchema(),
            reader
                .org$apache$spark$sql$execution$datasources$v2$python$PythonPartitionReaderFactory$$outputSchema,
            settings));
  }

  @Override
  List<RDD<Object>> inputs() {
    List<Object> rows = new ArrayList<>();
    for (InputPartition partition : Scala.list(((BatchScanExec) stock).inputPartitions())) {
      rows.add(
          new GenericInternalRow(
              new Object[] {((PythonInputPartition) partition).pickedPartition()}));
    }
    ClassTag<Object> tag = Scala.tag(Object.class);
    return List.of(
        rows.isEmpty()
            ? sparkContext().emptyRDD(tag)
            : sparkContext().parallelize(Scala.seq(rows), rows.size(), tag));
  }
}
