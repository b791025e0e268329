package io.bowstring.operator;

import io.bowstring.encode.BatchLimits;
import io.bowstring.runner.Task;
import io.bowstring.runner.Worker;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** {@code mapInArrow} and {@code mapInPandas}, and the reads and writes of Python data sources. */
public record MapOperator(
    PythonUDF function,
    int evalType,
    List<Attribute> input,
    StructType output,
    WorkerSettings settings)
    implements ColumnarOperator {

  @Override
  public Iterator<ColumnarBatch> batches(Task task, List<Input> inputs) {
    StructType columns = Attributes.schema(input);
    Sender sender = Sender.wrapped(task, columns, BatchLimits.of(SQLConf.get()), settings);
    Feed feed = Selection.all(input).feed(task, inputs.get(0), Tap.NONE);
    return Worker.run(
        task,
        () ->
            Shims.get()
                .runner(
                    Chains.single(function, evalType),
                    new int[][] {{0}},
                    Attributes.wrap(columns),
                    settings),
        new SingleStream(sender, SingleStream.whole(feed), Tap.NONE),
        ResultTypes.ofMap(output, function));
  }
}
