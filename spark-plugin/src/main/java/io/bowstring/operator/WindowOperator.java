package io.bowstring.operator;

import io.bowstring.ipc.ResultFormat;
import io.bowstring.runner.Task;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Scala;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WindowParts;
import io.bowstring.shim.WorkerSettings;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.PythonUDAF;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Window aggregates: each partition of the window is a group, with one result for each row. */
public record WindowOperator(WindowParts parts, WorkerSettings settings) implements Operator {
  @Override
  public Iterator<InternalRow> rows(Task task, List<Input> inputs) {
    List<Attribute> input = Scala.list(parts.frames().childOutput());
    WindowFrames frames = new WindowFrames(task, parts);
    List<PythonUDAF> functions = frames.functions();

    // The bounds of all frames come first among the columns, and a function's own among its
    // arguments.
    Arguments arguments = new Arguments();
    arguments.addAll(List.copyOf(frames.boundColumns()));
    EvalPythonExec.ArgumentMetadata[][] offsets = arguments.addInputsOf(functions);
    List<String> boundTypes = new ArrayList<>();
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = ArrayUtils.addAll(arguments.addAll(frames.boundsOf(i)), offsets[i]);
      boundTypes.add(frames.boundsOf(i).isEmpty() ? "unbounded" : "bounded");
    }
    WorkerSettings withBounds =
        settings.withConf(Shims.get().windowBoundsKey(), String.join(",", boundTypes));

    KeptRows kept = new KeptRows(task, Attributes.schema(input));
    Selection selection =
        arguments.from(Stream.concat(frames.boundColumns().stream(), input.stream()).toList());
    UnsafeProjection key = Attributes.projection(Scala.list(parts.frames().partitionSpec()), input);
    WindowPartitions partitions = new WindowPartitions(inputs.get(0).rows(), key, kept);
    Iterator<Feed> groups =
        Iterators.map(partitions, rows -> selection.feed(frames.withBounds(rows)));
    Iterator<ColumnarBatch> batches =
        Worker.run(
            task,
            arguments.runner(functions, parts.evalType(), offsets, withBounds),
            GroupStreams.of(arguments.sender(task, GroupStreams.limits(), settings), groups),
            ResultFormat.flat(
                Arguments.numbered(functions.stream().map(PythonUDAF::dataType).toList())));
    return kept.join(
        Iterators.rowsOf(batches),
        parts.frames().createResultProjection(Scala.seq(frames.expressions())));
  }
}
