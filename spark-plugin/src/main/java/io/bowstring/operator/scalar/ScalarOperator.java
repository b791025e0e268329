package io.bowstring.operator.scalar;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.SingleStream;
import io.bowstring.operator.Arguments;
import io.bowstring.operator.ResultTypes;
import io.bowstring.retention.RetainedColumns;
import io.bowstring.runner.ArrowResultDecoder;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.Worker;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.vector.Layout;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Scalar functions: their arguments go to Python, and the results join all input columns. */
public record ScalarOperator(
    List<PythonUDF> functions,
    int evalType,
    List<Attribute> input,
    List<Attribute> results,
    SourceBatches sourceBatches,
    WorkerSettings settings)
    implements ExtendingOperator {
  @Override
  public Iterator<InternalRow> resultRows(
      OperatorContext context, Input source, InputListener kept) {
    return Iterators.rowsOf(call(context, new ScalarBatching(source, sourceBatches), kept));
  }

  /** Only for input that is columns. Rows cost less to keep as they are. */
  @Override
  public Iterator<ColumnarBatch> batches(OperatorContext context, List<Input> inputs) {
    ScalarBatching batching = new ScalarBatching(inputs.get(0), sourceBatches);
    RetainedColumns.Chunks chunks =
        batching.isArrow()
            ? RetainedColumns.Chunks.WHOLE_SOURCE_BATCHES
            : RetainedColumns.Chunks.SMALL;
    RetainedColumns kept =
        new RetainedColumns(context, Layout.of(Attributes.schema(input)), chunks);
    Iterator<ColumnarBatch> batches = call(context, batching, kept);
    return Iterators.flatMap(batches, batch -> kept.join(batch, batching::output));
  }

  private Iterator<ColumnarBatch> call(
      OperatorContext context, ScalarBatching batching, InputListener kept) {
    Arguments arguments = new Arguments();
    EvalPythonExec.ArgumentMetadata[][] offsets = arguments.addInputsOf(functions);
    Iterator<InputCursor> parts = batching.parts(context, arguments.from(input), kept);
    return Worker.run(
        context,
        arguments.runner(functions, evalType, offsets, settings),
        new SingleStream(arguments.writer(context, batching.limits(), settings), parts, kept),
        new ArrowResultDecoder(context, ResultTypes.ofScalars(Attributes.schema(results))));
  }
}
