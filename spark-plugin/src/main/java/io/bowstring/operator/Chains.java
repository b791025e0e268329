package io.bowstring.operator;

import io.bowstring.shim.Functions;
import io.bowstring.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.python.ChainedPythonFunctions;
import org.apache.spark.api.python.PythonFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** A function whose one argument is another Python function runs with it, in one worker. */
final class Chains {
  private Chains() {}

  static Functions of(List<? extends PythonFuncExpression> functions, int evalType) {
    return new Functions(
        Scala.seq(functions.stream().map(last -> chain(last, links(last))).toList()), evalType);
  }

  /** One function whose arguments are the child's columns. */
  static Functions single(PythonUDF function, int evalType) {
    return new Functions(Scala.seq(List.of(chain(function, List.of(function)))), evalType);
  }

  /** The arguments of the first function in the chain that ends with {@code last}. */
  static List<Expression> inputOf(PythonFuncExpression last) {
    return argumentsOf(links(last).get(0));
  }

  private static Tuple2<ChainedPythonFunctions, Object> chain(
      PythonFuncExpression last, List<PythonFuncExpression> links) {
    Seq<PythonFunction> functions =
        Scala.seq(links.stream().map(PythonFuncExpression::func).toList());
    return new Tuple2<>(new ChainedPythonFunctions(functions), last.resultId().id());
  }

  private static List<PythonFuncExpression> links(PythonFuncExpression last) {
    List<PythonFuncExpression> links = new ArrayList<>(List.of(last));
    List<Expression> arguments = argumentsOf(last);
    if (arguments.size() == 1 && arguments.get(0) instanceof PythonFuncExpression inner) {
      links.addAll(0, links(inner));
    }
    return links;
  }

  private static List<Expression> argumentsOf(PythonFuncExpression function) {
    return Scala.list(((Expression) function).children());
  }
}
