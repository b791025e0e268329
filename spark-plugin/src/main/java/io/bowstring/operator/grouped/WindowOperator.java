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
import io.bowstring.operator.ColumnarOperator;
import io.bowstring.retention.RetainedColumns;
import io.bowstring.retention.RetainedRows;
import io.bowstring.runner.ArrowResultDecoder;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WindowParts;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.vector.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.PythonUDAF;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Window aggregates: each partition of the window is a group, with one result for each row. With
 * {@code joinsColumns}, its groups are hashed and it needs no rows.
 */
public record WindowOperator(
    WindowParts parts,
    Grouping grouping,
    boolean joinsColumns,
    StructType output,
    WorkerSettings settings)
    implements ColumnarOperator {
  @Override
  public Iterator<InternalRow> rows(OperatorContext context, List<Input> inputs) {
    if (joinsColumns && Layout.of(output).isViewable()) {
      return ColumnarOperator.super.rows(context, inputs);
    }
    WindowFrames frames = new WindowFrames(context, parts);
    RetainedRows kept = new RetainedRows(context, Attributes.schema(input()));
    Iterator<ColumnarBatch> results =
        call(
            context,
            inputs.get(0),
            frames,
            InputListener.NONE,
            (group, values) ->
                values.cursor(frames.withBounds(kept.retaining(group.rows())), InputListener.NONE));
    return kept.join(
        Iterators.rowsOf(results),
        parts.frames().createResultProjection(Scala.seq(frames.expressions())));
  }

  @Override
  public Iterator<ColumnarBatch> batches(OperatorContext context, List<Input> inputs) {
    WindowFrames frames = new WindowFrames(context, parts);
    RetainedColumns kept =
        new RetainedColumns(
            context, Layout.of(Attributes.schema(input())), RetainedColumns.Chunks.SMALL);
    // Python is given the functions by frame.
    int[] order = parts.functions().stream().mapToInt(frames.expressions()::lastIndexOf).toArray();
    return Iterators.flatMap(
        call(context, inputs.get(0), frames, kept, (group, values) -> group.cursor(values, kept)),
        results -> kept.join(inOrder(results, order), ColumnarBatch::new));
  }

  private static ColumnarBatch inOrder(ColumnarBatch results, int[] order) {
    return new ColumnarBatch(
        Arrays.stream(order).mapToObj(results::column).toArray(ColumnVector[]::new),
        results.numRows());
  }

  private List<Attribute> input() {
    return Scala.list(parts.frames().childOutput());
  }

  private Iterator<ColumnarBatch> call(
      OperatorContext context,
      Input source,
      WindowFrames frames,
      InputListener kept,
      BiFunction<Group, InputProjection, InputCursor> cursorOf) {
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
        settings.withConf(Shims.get().windows().boundsKey(), String.join(",", boundTypes));

    InputProjection projection = arguments.from(Attributes.concat(frames.boundColumns(), input()));
    Iterator<InputCursor> groups =
        Iterators.map(grouping.groupsOf(source), group -> cursorOf.apply(group, projection));
    return Worker.run(
        context,
        arguments.runner(functions, parts.evalType(), offsets, withBounds),
        GroupStreams.of(arguments.writer(context, GroupStreams.limits(), settings), groups, kept),
        new ArrowResultDecoder(
            context,
            ResultFormat.flat(
                Arguments.numbered(functions.stream().map(PythonUDAF::dataType).toList()))));
  }
}
