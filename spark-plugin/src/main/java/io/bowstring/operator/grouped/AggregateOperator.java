package io.bowstring.operator.grouped;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.Scala;
import io.bowstring.input.Group;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.InputProjection;
import io.bowstring.ipc.ResultFormat;
import io.bowstring.operator.Arguments;
import io.bowstring.operator.Operator;
import io.bowstring.retention.RetainedRows;
import io.bowstring.runner.ArrowResultDecoder;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.Worker;
import io.bowstring.shim.AggregateParts;
import io.bowstring.shim.WorkerSettings;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.PythonUDAF;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Grouped aggregates: one result row for each group, joined to its key. */
public record AggregateOperator(
    AggregateParts parts, List<Attribute> input, Grouping grouping, WorkerSettings settings)
    implements Operator {

  @Override
  public Iterator<InternalRow> rows(OperatorContext context, List<Input> inputs) {
    Iterator<Group> groups = grouping.groupsOf(inputs.get(0));
    if (!groups.hasNext()) {
      return Collections.emptyIterator();
    }
    List<AggregateExpression> aggregates = Scala.list(parts.aggregates());
    List<PythonUDAF> functions =
        aggregates.stream().map(each -> (PythonUDAF) each.aggregateFunction()).toList();
    List<Attribute> keys = parts.keys();
    List<Attribute> results =
        aggregates.stream().map(AggregateExpression::resultAttribute).toList();

    Arguments arguments = new Arguments();
    EvalPythonExec.ArgumentMetadata[][] offsets = arguments.addInputsOf(functions);
    InputProjection projection = arguments.from(input);
    RetainedRows keptKeys = new RetainedRows(context, Attributes.schema(keys));
    Iterator<InputCursor> cursors =
        Iterators.map(
            groups,
            group -> {
              keptKeys.add(group.key());
              return group.cursor(projection, InputListener.NONE);
            });
    Iterator<ColumnarBatch> batches =
        Worker.run(
            context,
            arguments.runner(functions, parts.evalType(), offsets, settings),
            GroupStreams.of(
                arguments.writer(context, GroupStreams.limits(), settings),
                cursors,
                InputListener.NONE),
            new ArrowResultDecoder(context, ResultFormat.flat(Attributes.schema(results))));
    List<Attribute> joined = Attributes.concat(keys, results);
    return keptKeys.join(
        Iterators.map(batches, batch -> batch.rowIterator().next()),
        // Spark does not tell this projection its partition, which shows in generated ids.
        UnsafeProjection.create(
            Scala.seq(Attributes.expressions(parts.results())), Scala.seq(joined)));
  }
}
