package io.bowstring.shim.spark42;

import io.bowstring.shim.WorkerSettings;
import io.bowstring.shim.spark41.Spark41Base;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.ArrowWindowPythonEvaluatorFactory;
import org.apache.spark.sql.execution.python.ArrowWindowPythonExec;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactoryBase;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import scala.Option;

/** Spark 4.2. */
public class Spark42Shim extends Spark41Base {
  @Override
  protected Option<String> lastRunnerArgument(WorkerSettings settings) {
    return settings.sessionUuid();
  }

  @Override
  public void requireDistinctFields(StructType schema) {
    ArrowUtils.failDuplicatedFieldNames(schema);
  }

  /** Runners now allocate only once they write. */
  @Override
  public void release(BasePythonRunner<?, ?> stock) {}

  @Override
  public boolean sendsSourceBatches(SparkPlan child, SQLConf conf) {
    // Spark puts no transition above a child that can do both, and then takes its columns.
    return child.supportsColumnar()
        && (conf.arrowPySparkUDFColumnarInputEnabled() || child.supportsRowBased());
  }

  @Override
  protected WindowEvaluatorFactoryBase windowFrames(ArrowWindowPythonExec node) {
    return new ArrowWindowPythonEvaluatorFactory(
        node.windowExpression(),
        node.partitionSpec(),
        node.orderSpec(),
        node.child().output(),
        node.evalType(),
        node.longMetric("spillSize"),
        node.pythonMetrics(),
        Option.empty());
  }
}
