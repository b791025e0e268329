package io.bowstring.operator.table;

import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.PythonValues;
import io.bowstring.input.Input;
import io.bowstring.input.InputListener;
import io.bowstring.operator.Arguments;
import io.bowstring.operator.Operator;
import io.bowstring.pickle.ObjectReader;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.PickledResultDecoder;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/** Plain table functions, which return a tuple of results for each input row. */
public record PickledTableOperator(TableCall call, WorkerSettings settings) implements Operator {
  /** Spark has no setting for it. */
  private static final int BATCH_ROWS = 100;

  @Override
  public Iterator<InternalRow> rows(OperatorContext context, List<Input> inputs) {
    UnaryOperator<Object> convert = PythonValues.converterTo(call.function().dataType());
    InternalRow nulls = new GenericInternalRow(call.results().size());
    Function<Object, Iterator<InternalRow>> rowsOf =
        results ->
            Iterators.map(
                Arrays.asList(((ArrayData) convert.apply(results)).array()).iterator(),
                row -> row == null ? nulls : (InternalRow) row);
    return call.join(
        context,
        listener ->
            Iterators.flatMap(
                run(context, inputs.get(0), listener),
                batch -> Iterators.map(batch.iterator(), rowsOf)));
  }

  private Iterator<List<?>> run(OperatorContext context, Input source, InputListener listener) {
    Arguments arguments = new Arguments();
    EvalPythonExec.ArgumentMetadata[] offsets = call.addArgumentsTo(arguments);
    return Worker.run(
        context,
        () -> Shims.get().tableRunners().pickled(call.function(), offsets, settings),
        arguments.pickled(context, call.input(), source, listener, BATCH_ROWS),
        new PickledResultDecoder<List<?>>(
            new ObjectReader()::read,
            batch -> batch.stream().mapToInt(results -> ((Object[]) results).length).sum()));
  }
}
