package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.exec.Format;
import io.bowstring.exec.GroupingSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.grouped.GroupedOperator;
import io.bowstring.operator.grouped.GroupedSide;
import io.bowstring.shim.WorkerSettings;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.FlatMapGroupsInArrowExec;
import org.apache.spark.sql.execution.python.FlatMapGroupsInBatchExec;

/** {@code applyInPandas} and {@code applyInArrow}. */
record GroupedMapSpec() implements GroupingSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return node instanceof FlatMapGroupsInBatchExec;
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    return true;
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    FlatMapGroupsInBatchExec grouped = (FlatMapGroupsInBatchExec) node;
    GroupedSide side =
        GroupedSide.sorted(Attributes.inputOf(node), Scala.list(grouped.groupingAttributes()));
    boolean wrapped = node instanceof FlatMapGroupsInArrowExec;
    return new GroupedOperator(
        (PythonUDF) grouped.func(),
        grouped.pythonEvalType(),
        side,
        wrapped,
        node.schema(),
        settings);
  }
}
