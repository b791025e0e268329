package io.bowstring.operator.map;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.UdfChains;
import io.bowstring.encode.BatchLimits;
import io.bowstring.input.ArrowInputWriter;
import io.bowstring.input.Input;
import io.bowstring.input.InputCursor;
import io.bowstring.input.InputListener;
import io.bowstring.input.InputProjection;
import io.bowstring.input.SingleStream;
import io.bowstring.operator.ColumnarOperator;
import io.bowstring.operator.ResultTypes;
import io.bowstring.runner.ArrowResultDecoder;
import io.bowstring.runner.OperatorContext;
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
  public Iterator<ColumnarBatch> batches(OperatorContext context, List<Input> inputs) {
    StructType columns = Attributes.schema(input);
    ArrowInputWriter writer =
        ArrowInputWriter.wrapped(context, columns, BatchLimits.of(SQLConf.get()), settings.arrow());
    InputCursor cursor = InputProjection.cursorOverAll(context, inputs.get(0), input);
    return Worker.run(
        context,
        () ->
            Shims.get()
                .runners()
                .positional(
                    UdfChains.single(function, evalType),
                    new int[][] {{0}},
                    Attributes.wrap(columns),
                    Shims.get().sessions().profilesMaps() ? settings : settings.withoutProfiler()),
        new SingleStream(writer, SingleStream.whole(cursor), InputListener.NONE),
        new ArrowResultDecoder(context, ResultTypes.ofMap(output, function)));
  }
}
