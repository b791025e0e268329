package io.bowstring.exec;

import io.bowstring.catalyst.Scala;
import io.bowstring.input.Input;
import io.bowstring.operator.ColumnarOperator;
import io.bowstring.operator.Operator;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.OperatorMetrics;
import io.bowstring.runner.WorkerOptions;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.reflect.ClassTag;

/** Runs an operator on each partition of an RDD, whose elements are rows or batches. */
public record OperatorEvaluator<T>(
    Operator operator, Format input, Format output, OperatorMetrics metrics, WorkerOptions options)
    implements PartitionEvaluatorFactory<Object, T>,
        Function1<scala.collection.Iterator<Object>, scala.collection.Iterator<T>> {

  public ClassTag<T> tag() {
    return Scala.tag(output == Format.ROWS ? InternalRow.class : ColumnarBatch.class);
  }

  @Override
  public PartitionEvaluator<Object, T> createEvaluator() {
    return (partition, inputs) -> evaluate(Scala.list(inputs));
  }

  @Override
  public scala.collection.Iterator<T> apply(scala.collection.Iterator<Object> partition) {
    return evaluate(List.of(partition));
  }

  @SuppressWarnings("unchecked")
  private scala.collection.Iterator<T> evaluate(
      List<scala.collection.Iterator<Object>> partitions) {
    List<Input> inputs = partitions.stream().map(input::inputOf).toList();
    return Scala.iterator(
        OperatorContext.run(
            metrics,
            options,
            context ->
                (Iterator<T>)
                    (output == Format.ROWS
                        ? operator.rows(context, inputs)
                        : ((ColumnarOperator) operator).batches(context, inputs))));
  }
}
