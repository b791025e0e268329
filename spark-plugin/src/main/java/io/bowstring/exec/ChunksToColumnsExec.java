package io.bowstring.exec;

import io.bowstring.catalyst.Scala;
import io.bowstring.exchange.ShuffledRecords;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Gives what a chunked exchange has read as batches. */
public final class ChunksToColumnsExec extends ColumnarDelegatingExec {
  private static final long serialVersionUID = 1L;

  private record Evaluators(List<Attribute> columns)
      implements PartitionEvaluatorFactory<InternalRow, ColumnarBatch> {
    @Override
    public PartitionEvaluator<InternalRow, ColumnarBatch> createEvaluator() {
      return (partition, inputs) ->
          Scala.iterator(ShuffledRecords.batchesOf(Format.ROWS.inputOf(inputs.head()), columns));
    }
  }

  private ChunksToColumnsExec(SparkPlan transition) {
    super(transition);
  }

  public static SparkPlan over(SparkPlan exchanged) {
    return new ChunksToColumnsExec(new RowToColumnarExec(exchanged));
  }

  @Override
  DelegatingExec with(SparkPlan other) {
    return new ChunksToColumnsExec(other);
  }

  @Override
  public String nodeName() {
    return "BowstringChunksToColumns";
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return children()
        .head()
        .execute()
        .mapPartitionsWithEvaluator(
            new Evaluators(Scala.list(output())), Scala.tag(ColumnarBatch.class));
  }
}
