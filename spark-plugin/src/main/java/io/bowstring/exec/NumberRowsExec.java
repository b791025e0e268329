package io.bowstring.exec;

import io.bowstring.carry.NumberedBatches;
import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Selects the columns that the operators above need, and adds each row's number in its batch. */
public final class NumberRowsExec extends ColumnarDelegatingExec {
  private static final long serialVersionUID = 1L;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Evaluators(int[] needed)
      implements PartitionEvaluatorFactory<ColumnarBatch, ColumnarBatch> {
    @Override
    public PartitionEvaluator<ColumnarBatch, ColumnarBatch> createEvaluator() {
      return (partition, inputs) ->
          Scala.iterator(new NumberedBatches(Scala.iterator(inputs.head()), needed));
    }
  }

  /** The last value of the projection only stands for the number. */
  public NumberRowsExec(SparkPlan project) {
    super(project);
  }

  @Override
  DelegatingExec with(SparkPlan other) {
    return new NumberRowsExec(other);
  }

  @Override
  public String nodeName() {
    return "BowstringNumberRows";
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    List<Attribute> columns = Scala.list(output());
    int[] needed =
        Attributes.ordinals(columns.subList(0, columns.size() - 1), Attributes.inputOf(this))
            .orElseThrow();
    return children()
        .head()
        .executeColumnar()
        .mapPartitionsWithEvaluator(new Evaluators(needed), Scala.tag(ColumnarBatch.class));
  }
}
