package io.bowstring.spec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.exec.Format;
import io.bowstring.exec.PythonExecSpec;
import io.bowstring.operator.Operator;
import io.bowstring.operator.scalar.PickledScalarOperator;
import io.bowstring.shim.WorkerSettings;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.BatchEvalPythonExec;
import org.apache.spark.sql.internal.SQLConf;

/** Plain functions. */
record PickledScalarSpec() implements PythonExecSpec {
  @Override
  public boolean matches(SparkPlan node) {
    return node instanceof BatchEvalPythonExec;
  }

  @Override
  public boolean readsColumns() {
    return true;
  }

  @Override
  public boolean writesColumns(SparkPlan node, Format input) {
    return input == Format.COLUMNS;
  }

  @Override
  public Operator operator(SparkPlan node, WorkerSettings settings) {
    BatchEvalPythonExec scalar = (BatchEvalPythonExec) node;
    int batchRows = (Integer) node.conf().getConf(SQLConf.PYTHON_UDF_MAX_RECORDS_PER_BATCH());
    return new PickledScalarOperator(
        Scala.list(scalar.udfs()),
        Attributes.inputOf(node),
        Scala.list(scalar.resultAttrs()),
        batchRows,
        settings);
  }
}
