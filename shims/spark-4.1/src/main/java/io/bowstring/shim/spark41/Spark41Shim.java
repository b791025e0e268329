package io.bowstring.shim.spark41;

import io.bowstring.shim.Functions;
import io.bowstring.shim.WorkerSettings;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.sql.execution.python.ArrowPythonRunner;
import org.apache.spark.sql.execution.python.ArrowPythonWithNamedArgumentRunner;
import org.apache.spark.sql.execution.python.ArrowWindowPythonEvaluatorFactory;
import org.apache.spark.sql.execution.python.ArrowWindowPythonExec;
import org.apache.spark.sql.execution.python.CoGroupedArrowPythonRunner;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.python.PythonArrowInput;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactoryBase;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Spark 4.1, whose constructors alone take both a session and a profiler. */
public final class Spark41Shim extends Spark41Base {
  @Override
  public BasePythonRunner<?, ?> runner(
      Functions functions, int[][] offsets, StructType input, WorkerSettings settings) {
    return new ArrowPythonRunner(
        functions.chains(),
        functions.evalType(),
        offsets,
        input,
        settings.timeZone(),
        settings.largeVarTypes(),
        settings.conf(),
        settings.metrics(),
        settings.artifactUuid(),
        settings.sessionUuid(),
        settings.profiler());
  }

  @Override
  public BasePythonRunner<?, ?> namedRunner(
      Functions functions,
      EvalPythonExec.ArgumentMetadata[][] arguments,
      StructType input,
      WorkerSettings settings) {
    return new ArrowPythonWithNamedArgumentRunner(
        functions.chains(),
        functions.evalType(),
        arguments,
        input,
        settings.timeZone(),
        settings.largeVarTypes(),
        settings.conf(),
        settings.metrics(),
        settings.artifactUuid(),
        settings.sessionUuid(),
        settings.profiler());
  }

  @Override
  public BasePythonRunner<?, ?> cogroupRunner(
      Functions functions,
      int[][] offsets,
      StructType left,
      StructType right,
      WorkerSettings settings) {
    return new CoGroupedArrowPythonRunner(
        functions.chains(),
        functions.evalType(),
        offsets,
        left,
        right,
        settings.timeZone(),
        settings.largeVarTypes(),
        settings.conf(),
        settings.metrics(),
        settings.artifactUuid(),
        settings.sessionUuid(),
        settings.profiler());
  }

  @Override
  public void release(BasePythonRunner<?, ?> stock) {
    if (stock instanceof PythonArrowInput<?> input) {
      input.root().close();
      input.allocator().close();
    }
  }

  @Override
  protected WindowEvaluatorFactoryBase windowFrames(ArrowWindowPythonExec node) {
    return new ArrowWindowPythonEvaluatorFactory(
        node.windowExpression(),
        node.partitionSpec(),
        node.orderSpec(),
        node.child().output(),
        node.evalType(),
        node.longMetric("spillSize"),
        node.pythonMetrics(),
        Option.empty(),
        Option.empty());
  }
}
