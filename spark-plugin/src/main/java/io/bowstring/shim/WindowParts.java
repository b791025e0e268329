package io.bowstring.shim;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactoryBase;
import org.apache.spark.sql.execution.window.WindowFunctionFrame;

/** Spark's frames for a Python window, whose class differs between minors. */
public record WindowParts(WindowEvaluatorFactoryBase frames, int evalType) implements Serializable {
  /** A frame, and the window expressions that share it. */
  public record Frame(WindowFunctionFrame frame, List<Expression> expressions) {}

  public List<Frame> newFrames() {
    // A frame of Python functions computes nothing, so it never writes to its target.
    return Scala.list(frames.windowFrameExpressionFactoryPairs()).stream()
        .map(pair -> new Frame(pair._2().apply(InternalRow.empty()), Scala.list(pair._1())))
        .toList();
  }

  /** The expressions of the output's new columns, without their names. */
  public List<Expression> functions() {
    return Attributes.expressions(frames.windowExpression()).stream()
        .map(column -> column instanceof Alias alias ? alias.child() : column)
        .toList();
  }
}
