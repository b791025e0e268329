package io.bowstring.plan;

import java.util.List;
import java.util.Map;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.api.python.SimplePythonFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/** Python functions that can be planned but not run. Spark hides their classes from Scala. */
final class EmptyFunctions {
  private static final SimplePythonFunction NOTHING =
      new SimplePythonFunction(new byte[0], Map.of(), List.of(), "python3", "3", List.of(), null);

  private EmptyFunctions() {}

  static PythonUDF arrowMap(StructType result, Seq<Expression> columns) {
    int evalType = PythonEvalType.SQL_MAP_ARROW_ITER_UDF();
    return new PythonUDF(
        "f", NOTHING, result, columns, evalType, true, NamedExpression.newExprId());
  }
}
