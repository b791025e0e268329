package io.bowstring.spec;

import io.bowstring.catalyst.Scala;
import io.bowstring.exec.Format;
import io.bowstring.exec.OperatorEvaluator;
import io.bowstring.exec.PythonExecSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.map.DataSourceMaps;
import io.bowstring.operator.map.DataSourceReadOperator;
import io.bowstring.probe.Probe;
import io.bowstring.shim.WorkerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.python.PythonInputPartition;
import org.apache.spark.sql.execution.datasources.v2.python.PythonScan;
import org.apache.spark.sql.execution.datasources.v2.python.UserDefinedPythonDataSource;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import scala.reflect.ClassTag;

/** A scan of a Python data source, which to the worker is a map over one pickled partition. */
record DataSourceScanSpec() implements PythonExecSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return node instanceof BatchScanExec scan && scan.scan() instanceof PythonScan;
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    return true;
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    Probe.SourceReaderFields fields = Probe.SOURCE_READERS.orElseThrow();
    Object reader = ((BatchScanExec) node).readerFactory();
    return new DataSourceReadOperator(
        DataSourceMaps.of(
            (UserDefinedPythonDataSource) fields.source().get(reader),
            (byte[]) fields.function().get(reader),
            UserDefinedPythonDataSource.readInputSchema(),
            (StructType) fields.schema().get(reader),
            settings));
  }

  @Override
  public Optional<String> refusal(SparkPlan node, SQLConf conf) {
    return Probe.SOURCE_READERS.isPresent()
        ? Optional.empty()
        : Optional.of(
            "This build of Spark reads Python data sources in a way of its own. The driver's log has the detail.");
  }

  @Override
  public Optional<String> summary(SparkPlan node, int maxFields) {
    return Optional.of("Bowstring" + node.simpleString(maxFields));
  }

  @Override
  public <T> RDD<T> execute(
      SparkPlan node, List<RDD<Object>> none, OperatorEvaluator<T> evaluator) {
    List<Object> rows = new ArrayList<>();
    for (InputPartition partition : Scala.list(((BatchScanExec) node).inputPartitions())) {
      rows.add(
          new GenericInternalRow(
              new Object[] {((PythonInputPartition) partition).pickedPartition()}));
    }
    ClassTag<Object> tag = Scala.tag(Object.class);
    RDD<Object> partitions =
        rows.isEmpty()
            ? node.sparkContext().emptyRDD(tag)
            : node.sparkContext().parallelize(Scala.seq(rows), rows.size(), tag);
    return partitions.mapPartitionsWithEvaluator(evaluator, evaluator.tag());
  }
}
