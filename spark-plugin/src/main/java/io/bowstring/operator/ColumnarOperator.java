package io.bowstring.operator;

import io.bowstring.runner.Task;
import io.bowstring.vector.Projections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** An operator whose output can stay in columns. */
public interface ColumnarOperator extends Operator {
  StructType output();

  /** The output, in batches that are each valid until the next is asked for. */
  Iterator<ColumnarBatch> batches(Task task, List<Input> inputs);

  @Override
  default Iterator<InternalRow> rows(Task task, List<Input> inputs) {
    UnsafeProjection projection = Projections.toUnsafe(output());
    return Iterators.map(Iterators.rowsOf(batches(task, inputs)), projection::apply);
  }
}
