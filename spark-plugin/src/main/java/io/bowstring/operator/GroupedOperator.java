package io.bowstring.operator;

import io.bowstring.ipc.ResultFormat;
import io.bowstring.runner.Task;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/** {@code applyInPandas} and {@code applyInArrow}. Arrow functions get their columns wrapped. */
public record GroupedOperator(
    PythonUDF function,
    int evalType,
    GroupedSide side,
    boolean wrapped,
    StructType output,
    WorkerSettings settings)
    implements ColumnarOperator {

  @Override
  public Iterator<ColumnarBatch> batches(Task task, List<Input> inputs) {
    if (!inputs.get(0).rows().hasNext()) {
      return Collections.emptyIterator();
    }
    StructType columns = side.schema();
    Sender sender =
        wrapped
            ? Sender.wrapped(task, columns, GroupStreams.limits(), settings)
            : Sender.flat(task, columns, GroupStreams.limits(), settings);
    Selection selection = side.selection();
    Iterator<Feed> groups =
        Iterators.map(
            CollectionConverters.asJava(side.groups(inputs.get(0))),
            group -> selection.feed(group._2()));
    return Worker.run(
        task,
        () ->
            Shims.get()
                .runner(
                    Chains.single(function, evalType),
                    new int[][] {side.offsets()},
                    wrapped ? Attributes.wrap(columns) : columns,
                    settings),
        GroupStreams.of(sender, groups),
        ResultFormat.wrapped(output));
  }
}
