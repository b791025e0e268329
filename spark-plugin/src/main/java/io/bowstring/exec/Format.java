package io.bowstring.exec;

import io.bowstring.catalyst.Scala;
import io.bowstring.input.Input;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The form in which data crosses from one node to another. */
public enum Format {
  ROWS,
  COLUMNS;

  /** The node's rows or batches. */
  @SuppressWarnings("unchecked")
  public RDD<Object> execute(SparkPlan node) {
    return (RDD<Object>)
        (RDD<?>) (this == ROWS ? WriteValuesExec.rowsOf(node) : node.executeColumnar());
  }

  /** One partition of what {@link #execute} gave. */
  @SuppressWarnings("unchecked")
  Input inputOf(scala.collection.Iterator<?> partition) {
    if (partition instanceof InputAsRows rows) {
      return rows.input();
    }
    return this == ROWS
        ? new Input.Rows(Scala.iterator((scala.collection.Iterator<InternalRow>) partition))
        : new Input.Columns(Scala.iterator((scala.collection.Iterator<ColumnarBatch>) partition));
  }
}
