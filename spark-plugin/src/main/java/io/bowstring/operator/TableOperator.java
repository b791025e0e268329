package io.bowstring.operator;

import io.bowstring.encode.BatchLimits;
import io.bowstring.runner.Task;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Scala;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.vector.Projections;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.PythonUDTF;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Arrow table functions. Each result batch belongs to the next input row, while there is one. */
public record TableOperator(
    PythonUDTF function,
    int evalType,
    List<Attribute> input,
    List<Attribute> required,
    List<Attribute> results,
    WorkerSettings settings)
    implements Operator {

  @Override
  public Iterator<InternalRow> rows(Task task, List<Input> inputs) {
    UnsafeProjection output =
        Projections.toUnsafe(
            Attributes.schema(Stream.concat(required.stream(), results.stream()).toList()));
    if (required.isEmpty()) {
      return Iterators.map(Iterators.rowsOf(call(task, inputs.get(0), Tap.NONE)), output::apply);
    }
    KeptRows kept = new KeptRows(task, Attributes.schema(input));
    return Iterators.map(join(kept, call(task, inputs.get(0), kept)), output::apply);
  }

  private Iterator<ColumnarBatch> call(Task task, Input source, Tap tap) {
    Arguments arguments = new Arguments();
    EvalPythonExec.ArgumentMetadata[] offsets = arguments.addAll(Scala.list(function.children()));
    Arrays.setAll(offsets, i -> Shims.get().tableArgument(offsets[i], function, i));
    Feed feed = arguments.from(input).feed(task, source, tap);
    BatchLimits limits = BatchLimits.of(SQLConf.get());
    // Spark cuts by rows first, so what a cut by bytes leaves over is a batch of its own.
    Iterator<Feed> parts = Iterators.generate(feed::hasNext, () -> feed.take(limits.maxRows()));
    return Worker.run(
        task,
        () -> Shims.get().tableRunner(function, evalType, offsets, arguments.schema(), settings),
        new SingleStream(arguments.sender(task, limits, settings), parts, tap),
        ResultTypes.ofTable(Attributes.schema(results)));
  }

  private Iterator<InternalRow> join(KeptRows kept, Iterator<ColumnarBatch> batches) {
    UnsafeProjection prune = Attributes.projection(required, input);
    JoinedRow joined = new JoinedRow();
    return Iterators.flatMap(
        batches,
        batch -> {
          if (!kept.isEmpty()) {
            joined.withLeft(prune.apply(kept.remove()));
          }
          return Iterators.map(batch.rowIterator(), joined::withRight);
        });
  }
}
