package io.bowstring.operator.grouped;

import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.SortedGroups;
import io.bowstring.catalyst.UdfChains;
import io.bowstring.input.ArrowInputWriter;
import io.bowstring.input.Group;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.InputProjection;
import io.bowstring.ipc.ResultFormat;
import io.bowstring.operator.ColumnarOperator;
import io.bowstring.runner.ArrowResultDecoder;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** {@code cogroup} with {@code applyInPandas} or {@code applyInArrow}. */
public record CogroupedOperator(
    PythonUDF function,
    int evalType,
    GroupedSide left,
    GroupedSide right,
    StructType output,
    WorkerSettings settings)
    implements ColumnarOperator {
  private static final Group NO_ROWS =
      new RowGroup(InternalRow.empty(), Collections.emptyIterator());

  @Override
  public Iterator<ColumnarBatch> batches(OperatorContext context, List<Input> inputs) {
    Iterator<SortedGroups.Pair<Group>> pairs =
        SortedGroups.cogroup(
            left.grouping().groupsOf(inputs.get(0)),
            right.grouping().groupsOf(inputs.get(1)),
            Group::key,
            left.keys());
    if (!pairs.hasNext()) {
      return Collections.emptyIterator();
    }
    List<ArrowInputWriter> writers =
        List.of(
            ArrowInputWriter.flat(context, left.schema(), GroupStreams.limits(), settings.arrow()),
            ArrowInputWriter.flat(
                context, right.schema(), GroupStreams.limits(), settings.arrow()));
    InputProjection ofLeft = left.projection();
    InputProjection ofRight = right.projection();
    Iterator<List<InputCursor>> groups =
        Iterators.map(
            pairs,
            pair ->
                List.of(
                    pair.left().orElse(NO_ROWS).cursor(ofLeft, InputListener.NONE),
                    pair.right().orElse(NO_ROWS).cursor(ofRight, InputListener.NONE)));
    int[][] offsets = {ArrayUtils.addAll(left.offsets(), right.offsets())};
    return Worker.run(
        context,
        () ->
            Shims.get()
                .runners()
                .cogrouped(
                    UdfChains.single(function, evalType),
                    offsets,
                    left.schema(),
                    right.schema(),
                    settings),
        new GroupStreams(writers, groups, InputListener.NONE),
        new ArrowResultDecoder(context, ResultFormat.wrapped(output)));
  }
}
