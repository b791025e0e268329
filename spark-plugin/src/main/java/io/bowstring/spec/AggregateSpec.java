package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.exec.GroupingSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.grouped.AggregateGrouping;
import io.bowstring.operator.grouped.AggregateOperator;
import io.bowstring.shim.AggregateParts;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;

/** Aggregate functions. */
record AggregateSpec() implements GroupingSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return Shims.get().aggregates().partsOf(node).isPresent();
  }

  @Override
  public Optional<String> whySorted(SparkPlan node) {
    return Shims.get().aggregates().partsOf(node).orElseThrow().hasSessions()
        ? Optional.of("Session windows are merged in the order of time.")
        : Optional.empty();
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    AggregateParts parts = Shims.get().aggregates().partsOf(node).orElseThrow();
    List<Attribute> input = Attributes.inputOf(node);
    return new AggregateOperator(parts, input, new AggregateGrouping(parts, input), settings);
  }
}
