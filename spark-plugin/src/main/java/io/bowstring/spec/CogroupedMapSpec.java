package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.exec.Format;
import io.bowstring.exec.GroupingSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.grouped.CogroupedOperator;
import io.bowstring.operator.grouped.GroupedSide;
import io.bowstring.shim.WorkerSettings;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.FlatMapCoGroupsInBatchExec;

/** {@code cogroup} with {@code applyInPandas} or {@code applyInArrow}. */
record CogroupedMapSpec() implements GroupingSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return node instanceof FlatMapCoGroupsInBatchExec;
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    return true;
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    FlatMapCoGroupsInBatchExec cogrouped = (FlatMapCoGroupsInBatchExec) node;
    return new CogroupedOperator(
        (PythonUDF) cogrouped.func(),
        cogrouped.pythonEvalType(),
        GroupedSide.sorted(Attributes.inputOf(node), Scala.list(cogrouped.leftGroup())),
        GroupedSide.sorted(
            Scala.list(node.children().last().output()), Scala.list(cogrouped.rightGroup())),
        node.schema(),
        settings);
  }
}
