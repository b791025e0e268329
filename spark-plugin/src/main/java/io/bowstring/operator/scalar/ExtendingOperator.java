package io.bowstring.operator.scalar;

import io.bowstring.catalyst.Attributes;
import io.bowstring.input.Input;
import io.bowstring.input.InputListener;
import io.bowstring.operator.ColumnarOperator;
import io.bowstring.retention.RetainedRows;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.Layout;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.StructType;

/** An operator whose output is all of its input columns, followed by its results. */
interface ExtendingOperator extends ColumnarOperator {
  List<Attribute> input();

  List<Attribute> results();

  /** The results for the rows of {@code source}, each of which is shown to {@code kept}. */
  Iterator<InternalRow> resultRows(OperatorContext context, Input source, InputListener kept);

  @Override
  default StructType output() {
    return Attributes.schema(Attributes.concat(input(), results()));
  }

  @Override
  default Iterator<InternalRow> rows(OperatorContext context, List<Input> inputs) {
    if (inputs.get(0) instanceof Input.Columns && Layout.of(output()).isViewable()) {
      return ColumnarOperator.super.rows(context, inputs);
    }
    RetainedRows kept = new RetainedRows(context, Attributes.schema(input()));
    return kept.extend(resultRows(context, inputs.get(0), kept), Attributes.schema(results()));
  }
}
