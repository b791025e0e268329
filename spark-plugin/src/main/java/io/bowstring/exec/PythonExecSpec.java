package io.bowstring.exec;

import io.bowstring.catalyst.Scala;
import io.bowstring.operator.Operator;
import io.bowstring.shim.WorkerSettings;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A kind of node that a {@link PythonExec} runs. By default it reads and writes rows, and needs
 * what Spark's node needs. Specs are records, since they are part of a plan's equality.
 */
public interface PythonExecSpec extends OperatorSpec, Serializable {
  Operator operator(SparkPlan node, WorkerSettings settings);

  /** Whether the operator can also read its child's batches. */
  default boolean readsColumns() {
    return false;
  }

  /** Whether it sends all of its child's columns and keeps none, so that it needs no rows. */
  default boolean sendsAllColumns() {
    return false;
  }

  /** Whether it is a {@link ColumnarOperator} that can write batches, given such input. */
  default boolean writesColumns(SparkPlan node, Format input) {
    return false;
  }

  default List<Distribution> requiredDistribution(SparkPlan node) {
    return Scala.list(node.requiredChildDistribution());
  }

  default List<List<SortOrder>> requiredOrdering(SparkPlan node) {
    return Scala.list(node.requiredChildOrdering()).stream().map(Scala::list).toList();
  }

  default String nodeName(SparkPlan node) {
    return "Bowstring" + node.nodeName();
  }

  /** The node's line in a printed plan, if that is more than its name and arguments. */
  default Optional<String> summary(SparkPlan node, int maxFields) {
    return Optional.empty();
  }

  /** The RDD of the operator's output. {@code children} are those of the node's children. */
  default <T> RDD<T> execute(
      SparkPlan node, List<RDD<Object>> children, OperatorEvaluator<T> evaluator) {
    return children.size() == 2
        ? children.get(0).zipPartitionsWithEvaluator(children.get(1), evaluator, evaluator.tag())
        : children.get(0).mapPartitionsWithEvaluator(evaluator, evaluator.tag());
  }

  @Override
  default SparkPlan replace(SparkPlan node, SQLConf conf) {
    return new PythonExec(node, this);
  }
}
