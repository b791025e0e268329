package io.bowstring.plan;

import io.bowstring.operator.ColumnarOperator;
import io.bowstring.operator.Input;
import io.bowstring.operator.Operator;
import io.bowstring.runner.Meters;
import io.bowstring.runner.Task;
import io.bowstring.shim.Scala;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.jdk.javaapi.CollectionConverters;

/** Runs an operator on each partition of an RDD, whose elements are rows or batches. */
record Evaluator<T>(Operator operator, Format input, Format output, Meters meters, int segmentBytes)
    implements PartitionEvaluatorFactory<Object, T>,
        Function1<scala.collection.Iterator<Object>, scala.collection.Iterator<T>> {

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
    List<Input> inputs = partitions.stream().map(this::inputOf).toList();
    return CollectionConverters.asScala(
        Task.run(
            meters,
            segmentBytes,
            task ->
                (Iterator<T>)
                    (output == Format.ROWS
                        ? operator.rows(task, inputs)
                        : ((ColumnarOperator) operator).batches(task, inputs))));
  }

  @SuppressWarnings("unchecked")
  private Input inputOf(scala.collection.Iterator<?> partition) {
    return input == Format.ROWS
        ? new Input.Rows((scala.collection.Iterator<InternalRow>) partition)
        : new Input.Columns(
            CollectionConverters.asJava((scala.collection.Iterator<ColumnarBatch>) partition));
  }
}
