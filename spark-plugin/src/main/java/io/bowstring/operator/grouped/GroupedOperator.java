package io.bowstring.operator.grouped;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.UdfChains;
import io.bowstring.input.ArrowInputWriter;
import io.bowstring.input.Group;
import io.bowstring.input.Input;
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
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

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
  public Iterator<ColumnarBatch> batches(OperatorContext context, List<Input> inputs) {
    Iterator<Group> groups = side.grouping().groupsOf(inputs.get(0));
    if (!groups.hasNext()) {
      return Collections.emptyIterator();
    }
    StructType columns = side.schema();
    ArrowInputWriter writer =
        wrapped
            ? ArrowInputWriter.wrapped(context, columns, GroupStreams.limits(), settings.arrow())
            : ArrowInputWriter.flat(context, columns, GroupStreams.limits(), settings.arrow());
    InputProjection projection = side.projection();

    return Worker.run(
        context,
        () ->
            Shims.get()
                .runners()
                .positional(
                    UdfChains.single(function, evalType),
                    new int[][] {side.offsets()},
                    wrapped ? Attributes.wrap(columns) : columns,
                    settings),
        GroupStreams.of(
            writer,
            Iterators.map(groups, group -> group.cursor(projection, InputListener.NONE)),
            InputListener.NONE),
        new ArrowResultDecoder(context, ResultFormat.wrapped(output)));
  }
}
