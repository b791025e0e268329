package io.bowstring.operator.scalar;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.UdfChains;
import io.bowstring.input.Input;
import io.bowstring.input.InputListener;
import io.bowstring.operator.Arguments;
import io.bowstring.retention.RetainedColumns;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.vector.Layout;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Plain functions: their arguments go to Python pickled, and the results join all input columns.
 */
public record PickledScalarOperator(
    List<PythonUDF> functions,
    List<Attribute> input,
    List<Attribute> results,
    int batchRows,
    WorkerSettings settings)
    implements ExtendingOperator {
  @Override
  public Iterator<InternalRow> resultRows(
      OperatorContext context, Input source, InputListener kept) {
    PickledResults reader = new PickledResults(context, Attributes.schema(results));
    return Iterators.flatMap(call(context, source, kept, reader), reader::rowsOf);
  }

  @Override
  public Iterator<ColumnarBatch> batches(OperatorContext context, List<Input> inputs) {
    RetainedColumns kept =
        new RetainedColumns(
            context, Layout.of(Attributes.schema(input)), RetainedColumns.Chunks.SMALL);
    PickledResults reader = new PickledResults(context, Attributes.schema(results));
    return Iterators.flatMap(
        Iterators.flatMap(call(context, inputs.get(0), kept, reader), reader::columnsOf),
        batch -> kept.join(batch, ColumnarBatch::new));
  }

  private Iterator<PickledResults.Batch> call(
      OperatorContext context, Input source, InputListener kept, PickledResults reader) {
    Arguments arguments = new Arguments();
    EvalPythonExec.ArgumentMetadata[][] offsets = arguments.addInputsOf(functions);
    UdfChains chains = UdfChains.of(functions, PythonEvalType.SQL_BATCHED_UDF());
    return Worker.run(
        context,
        () -> Shims.get().runners().pickled(chains, offsets, settings),
        arguments.pickled(context, input, source, kept, batchRows),
        reader.decoder());
  }
}
