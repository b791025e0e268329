package io.bowstring.operator;

import io.bowstring.ipc.ResultFormat;
import io.bowstring.runner.Task;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Scala;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.CoGroupedIterator;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/** {@code cogroup} with {@code applyInPandas} or {@code applyInArrow}. */
public record CogroupedOperator(
    PythonUDF function,
    int evalType,
    GroupedSide left,
    GroupedSide right,
    StructType output,
    WorkerSettings settings)
    implements ColumnarOperator {

  @Override
  public Iterator<ColumnarBatch> batches(Task task, List<Input> inputs) {
    if (!inputs.get(0).rows().hasNext() && !inputs.get(1).rows().hasNext()) {
      return Collections.emptyIterator();
    }
    List<Sender> senders =
        List.of(
            Sender.flat(task, left.schema(), GroupStreams.limits(), settings),
            Sender.flat(task, right.schema(), GroupStreams.limits(), settings));
    Selection ofLeft = left.selection();
    Selection ofRight = right.selection();
    CoGroupedIterator pairs =
        new CoGroupedIterator(
            left.groups(inputs.get(0)), right.groups(inputs.get(1)), Scala.seq(left.keys()));
    Iterator<List<Feed>> groups =
        Iterators.map(
            CollectionConverters.asJava(pairs),
            pair -> List.of(ofLeft.feed(pair._2()), ofRight.feed(pair._3())));
    int[][] offsets = {ArrayUtils.addAll(left.offsets(), right.offsets())};
    return Worker.run(
        task,
        () ->
            Shims.get()
                .cogroupRunner(
                    Chains.single(function, evalType),
                    offsets,
                    left.schema(),
                    right.schema(),
                    settings),
        new GroupStreams(senders, groups),
        ResultFormat.wrapped(output));
  }
}
