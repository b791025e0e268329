package io.bowstring.operator;

import io.bowstring.ipc.ResultFormat;
import io.bowstring.runner.Task;
import io.bowstring.runner.Worker;
import io.bowstring.shim.AggregateParts;
import io.bowstring.shim.Scala;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDAF;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.GroupedIterator;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Grouped aggregates: one result row for each group, joined to its key. */
public record AggregateOperator(
    AggregateParts parts, List<Attribute> input, WorkerSettings settings) implements Operator {

  @Override
  public Iterator<InternalRow> rows(Task task, List<Input> inputs) {
    if (!inputs.get(0).rows().hasNext()) {
      return Collections.emptyIterator();
    }
    List<AggregateExpression> aggregates = Scala.list(parts.aggregates());
    List<PythonUDAF> functions =
        aggregates.stream().map(each -> (PythonUDAF) each.aggregateFunction()).toList();
    List<Attribute> keys =
        Scala.list(parts.grouping()).stream().map(NamedExpression::toAttribute).toList();
    List<Attribute> results =
        aggregates.stream().map(AggregateExpression::resultAttribute).toList();

    Arguments arguments = new Arguments();
    EvalPythonExec.ArgumentMetadata[][] offsets = arguments.addInputsOf(functions);
    Selection selection = arguments.from(input);
    KeptRows keptKeys = new KeptRows(task, Attributes.schema(keys));
    Iterator<Feed> groups =
        Iterators.map(
            groups(inputs.get(0).rows()),
            group -> {
              keptKeys.add(group._1());
              return selection.feed(group._2());
            });
    Iterator<ColumnarBatch> batches =
        Worker.run(
            task,
            arguments.runner(functions, parts.evalType(), offsets, settings),
            GroupStreams.of(arguments.sender(task, GroupStreams.limits(), settings), groups),
            ResultFormat.flat(Attributes.schema(results)));
    List<Attribute> joined = Stream.concat(keys.stream(), results.stream()).toList();
    return keptKeys.join(
        Iterators.map(batches, batch -> batch.rowIterator().next()),
        // Spark does not tell this projection its partition, which shows in generated ids.
        UnsafeProjection.create(
            Scala.seq(Attributes.expressions(parts.results())), Scala.seq(joined)));
  }

  private Iterator<Tuple2<InternalRow, scala.collection.Iterator<InternalRow>>> groups(
      scala.collection.Iterator<InternalRow> sorted) {
    scala.collection.Iterator<InternalRow> rows =
        parts.sessionWindow().isDefined()
            ? Shims.get().mergeSessions(sorted, parts, Scala.seq(input), SQLConf.get())
            : sorted;
    if (parts.grouping().isEmpty()) {
      return List.of(new Tuple2<>((InternalRow) new UnsafeRow(), rows)).iterator();
    }
    Seq<Expression> keys = Scala.seq(Attributes.expressions(parts.grouping()));
    return CollectionConverters.asJava(GroupedIterator.apply(rows, keys, Scala.seq(input)));
  }
}
