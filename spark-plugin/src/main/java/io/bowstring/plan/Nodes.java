package io.bowstring.plan;

import io.bowstring.catalyst.Scala;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.SparkPlan;

/** Rewrites plans where Spark's own methods cannot. */
final class Nodes {
  private Nodes() {}

  /** Unlike {@code withNewChildren}, this takes a child that is equal to the old one. */
  @SuppressWarnings("ReferenceEquality")
  static SparkPlan withChildren(SparkPlan node, List<SparkPlan> children) {
    List<SparkPlan> old = Scala.list(node.children());
    if (IntStream.range(0, old.size()).allMatch(i -> old.get(i) == children.get(i))) {
      return node;
    }
    SparkPlan copy = node.withNewChildrenInternal(Scala.<SparkPlan>seq(children).toIndexedSeq());
    copy.copyTagsFrom(node);
    return copy;
  }
}
