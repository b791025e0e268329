package io.bowstring.plan;

import io.bowstring.operator.MapOperator;
import io.bowstring.shim.Scala;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import java.util.List;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.v2.python.UserDefinedPythonDataSource;
import org.apache.spark.sql.types.StructType;

/** The Arrow map as which Spark runs a Python data source's reader or writer. */
final class DataSourceMaps {
  private DataSourceMaps() {}

  static MapOperator of(
      UserDefinedPythonDataSource source,
      byte[] pickled,
      StructType input,
      StructType output,
      WorkerSettings settings) {
    List<Attribute> columns = List.copyOf(Scala.list(DataTypeUtils.toAttributes(input)));
    int evalType = PythonEvalType.SQL_MAP_ARROW_ITER_UDF();
    PythonUDF function =
        new PythonUDF(
            "data_source",
            source.createPythonFunction(pickled),
            output,
            Scala.seq(columns),
            evalType,
            false,
            NamedExpression.newExprId());
    return new MapOperator(
        function, evalType, columns, output, Shims.get().settingsForMaps(settings));
  }
}
