package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.exec.Format;
import io.bowstring.exec.GroupingSpec;
import io.bowstring.exec.HashGroupsExec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.grouped.WindowGrouping;
import io.bowstring.operator.grouped.WindowOperator;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WindowParts;
import io.bowstring.shim.WorkerSettings;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.SparkPlan;

/** Aggregate functions over a window. */
record WindowSpec() implements GroupingSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return Shims.get().windows().partsOf(node).isPresent();
  }

  private static WindowParts partsOf(SparkPlan node) {
    return Shims.get().windows().partsOf(node).orElseThrow();
  }

  @Override
  public Optional<String> whySorted(SparkPlan node) {
    return partsOf(node).frames().orderSpec().isEmpty()
        ? Optional.empty()
        : Optional.of("The window orders the rows of each partition.");
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    return node.children().head() instanceof HashGroupsExec
        && partsOf(node).functions().stream().allMatch(WindowSpec::spansItsPartition);
  }

  private static boolean spansItsPartition(Expression function) {
    return function instanceof WindowExpression window
        && window.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && frame.isUnbounded();
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    WindowParts parts = partsOf(node);
    List<Expression> keys = Scala.list(parts.frames().partitionSpec());
    return new WindowOperator(
        parts,
        new WindowGrouping(keys, Attributes.inputOf(node)),
        writesColumns(node, Format.ROWS),
        node.schema(),
        settings);
  }
}
