package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.exec.Format;
import io.bowstring.exec.OperatorEvaluator;
import io.bowstring.exec.PythonExecSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.map.MapOperator;
import io.bowstring.shim.WorkerSettings;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.MapInBatchExec;

/** {@code mapInArrow} and {@code mapInPandas}. */
record MapSpec() implements PythonExecSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return node instanceof MapInBatchExec;
  }

  @Override
  public boolean readsColumns() {
    return true;
  }

  @Override
  public boolean sendsAllColumns() {
    return true;
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    return true;
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    MapInBatchExec map = (MapInBatchExec) node;
    return new MapOperator(
        (PythonUDF) map.func(),
        map.pythonEvalType(),
        Attributes.inputOf(node),
        node.schema(),
        settings);
  }

  @Override
  public <T> RDD<T> execute(
      SparkPlan node, List<RDD<Object>> children, OperatorEvaluator<T> evaluator) {
    MapInBatchExec map = (MapInBatchExec) node;
    RDD<T> output =
        map.isBarrier()
            ? children.get(0).barrier().mapPartitions(evaluator, false, evaluator.tag())
            : PythonExecSpec.super.execute(node, children, evaluator);
    return map.profile().isDefined() ? output.withResources(map.profile().get()) : output;
  }
}
