package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.exec.Format;
import io.bowstring.exec.PythonExec;
import io.bowstring.exec.PythonExecSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.scalar.ScalarOperator;
import io.bowstring.operator.scalar.SourceBatches;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.internal.SQLConf;

/** Scalar Arrow and pandas functions. */
record ScalarSpec(SourceBatches sourceBatches) implements PythonExecSpec {
  ScalarSpec() {
    this(SourceBatches.REFILLED);
  }

  @Override
  public boolean matches(SparkPlan node) {
    return node instanceof ArrowEvalPythonExec;
  }

  @Override
  public boolean readsColumns() {
    return true;
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    // Rows cost less to keep as they are.
    return input == Format.COLUMNS;
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    ArrowEvalPythonExec scalar = (ArrowEvalPythonExec) node;
    return new ScalarOperator(
        Scala.list(scalar.udfs()),
        scalar.evalType(),
        Attributes.inputOf(node),
        Scala.list(scalar.resultAttrs()),
        sourceBatches,
        settings);
  }

  /** Spark decides by its own child, which is about to be replaced too. */
  @Override
  public SparkPlan replace(SparkPlan node, SQLConf conf) {
    SparkPlan child = node.children().head();
    if (!Shims.get().batching().sendsSourceBatches(child, conf)) {
      return new PythonExec(node, new ScalarSpec());
    }
    return new PythonExec(
        node,
        new ScalarSpec(
            readsOnlyFiles(child) ? SourceBatches.OF_FILES : SourceBatches.AS_THEY_COME));
  }

  private static boolean readsOnlyFiles(SparkPlan node) {
    return node instanceof UnionExec
        ? node.children().forall(ScalarSpec::readsOnlyFiles)
        : node instanceof FileSourceScanExec;
  }
}
