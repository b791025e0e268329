package io.bowstring.plan;

import io.bowstring.config.Settings;
import io.bowstring.operator.Operator;
import io.bowstring.operator.ScalarOperator;
import io.bowstring.runner.Meters;
import io.bowstring.shim.Scala;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.JobArtifactState;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.python.MapInBatchExec;
import org.apache.spark.sql.execution.python.PythonSQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.reflect.ClassTag;

/** Runs one of Spark's Python operators on Bowstring's encoders and transport. */
class PythonExec extends StandIn {
  private static final long serialVersionUID = 1L;

  /** {@code sourceBatches} is as in {@link ScalarOperator}. */
  record Mode(Format input, Format output, boolean sourceBatches) implements Serializable {}

  final Mode mode;

  /** Only the thread that plans a query knows whose artifacts it may use. */
  private final Option<String> artifactUuid =
      JobArtifactSet.getCurrentJobArtifactState().map(JobArtifactState::uuid);

  private transient Meters meters;

  PythonExec(SparkPlan stock, Mode mode) {
    super(stock);
    this.mode = mode;
  }

  PythonExec with(SparkPlan other, Mode otherMode) {
    return new PythonExec(other, otherMode);
  }

  @Override
  final StandIn with(SparkPlan other) {
    return with(other, mode);
  }

  final PythonExec readingColumnsOf(SparkPlan child) {
    return with(
        stock.withNewChildren(Scala.seq(List.of(child))),
        new Mode(Format.COLUMNS, mode.output(), mode.sourceBatches()));
  }

  final PythonExec yieldingColumns() {
    PythonExec node = with(stock, new Mode(mode.input(), Format.COLUMNS, mode.sourceBatches()));
    node.copyTagsFrom(this);
    return node;
  }

  /** Spark's node for the Python operator that this one runs. */
  SparkPlan pythonNode() {
    return stock;
  }

  @Override
  final Object variant() {
    return mode;
  }

  @Override
  public String nodeName() {
    return Operators.isCollect(stock) ? "BowstringCollectArrow" : super.nodeName();
  }

  @Override
  public final boolean supportsColumnar() {
    return mode.output() == Format.COLUMNS;
  }

  private synchronized Meters meters() {
    if (meters == null) {
      meters = Meters.register(sparkContext());
    }
    return meters;
  }

  @Override
  public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
    Map<String, SQLMetric> all = Scala.javaMap(pythonNode().metrics());
    all.putAll(meters().byName());
    return Scala.map(all);
  }

  @Override
  public final RDD<InternalRow> doExecute() {
    return evaluate(InternalRow.class);
  }

  @Override
  public final RDD<ColumnarBatch> doExecuteColumnar() {
    return evaluate(ColumnarBatch.class);
  }

  Operator operator(WorkerSettings settings) {
    return Operators.of(stock, mode.sourceBatches(), settings);
  }

  @SuppressWarnings("unchecked")
  List<RDD<Object>> inputs() {
    return Scala.list(children()).stream()
        .map(
            child ->
                (RDD<Object>)
                    (RDD<?>)
                        (mode.input() == Format.ROWS ? child.execute() : child.executeColumnar()))
        .toList();
  }

  private <T> RDD<T> evaluate(Class<T> element) {
    WorkerSettings settings =
        WorkerSettings.of(
            conf(),
            ((PythonSQLMetrics) pythonNode()).pythonMetrics(),
            artifactUuid,
            Shims.get().workerLogSession(this));
    Evaluator<T> evaluator =
        new Evaluator<>(
            operator(settings),
            mode.input(),
            mode.output(),
            meters(),
            Settings.segmentBytes(conf()));
    ClassTag<T> tag = Scala.tag(element);
    List<RDD<Object>> inputs = inputs();
    if (inputs.size() == 2) {
      return inputs.get(0).zipPartitionsWithEvaluator(inputs.get(1), evaluator, tag);
    }
    if (!(stock instanceof MapInBatchExec map)) {
      return inputs.get(0).mapPartitionsWithEvaluator(evaluator, tag);
    }
    RDD<T> output =
        map.isBarrier()
            ? inputs.get(0).barrier().mapPartitions(evaluator, false, tag)
            : inputs.get(0).mapPartitionsWithEvaluator(evaluator, tag);
    return map.profile().isDefined() ? output.withResources(map.profile().get()) : output;
  }
}
