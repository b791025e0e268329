package io.bowstring.exec;

import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.grouping.GroupKeys;
import io.bowstring.grouping.HashGrouping;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SortPrefixUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * In place of a sort by the keys of groups. Its rows come in the same order, or as whole groups.
 */
public final class HashGroupsExec extends DelegatingExec {
  private static final long serialVersionUID = 1L;

  private record Evaluators(HashGrouping grouping, Format input)
      implements PartitionEvaluatorFactory<Object, InternalRow> {
    @Override
    public PartitionEvaluator<Object, InternalRow> createEvaluator() {
      return (partition, inputs) -> new InputAsRows(grouping.apply(input.inputOf(inputs.head())));
    }
  }

  private final Format input;

  public HashGroupsExec(SparkPlan sort, Format input) {
    super(sort);
    this.input = input;
  }

  @Override
  DelegatingExec with(SparkPlan other) {
    return new HashGroupsExec(other, input);
  }

  @Override
  Object variant() {
    return input;
  }

  @Override
  public String nodeName() {
    return "BowstringHashGroups";
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return stock.metrics();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    SortExec sort = (SortExec) stock;
    List<SortOrder> order = Scala.list(sort.sortOrder());
    boolean sortsByRadix =
        conf().enableRadixSort()
            && order.size() == 1
            && SortPrefixUtils.canSortFullyWithPrefix(order.get(0));
    HashGrouping grouping =
        new HashGrouping(
            new GroupKeys(
                order.stream().map(SortOrder::child).toList(), Scala.list(output()), sortsByRadix),
            Settings.maxGroupedRowsInMemory(conf()),
            longMetric("sortTime"),
            longMetric("peakMemory"),
            longMetric("spillSize"));
    return input
        .execute(sort.child())
        .mapPartitionsWithEvaluator(new Evaluators(grouping, input), Scala.tag(InternalRow.class));
  }
}
