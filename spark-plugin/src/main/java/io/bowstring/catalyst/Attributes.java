package io.bowstring.catalyst;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/** Binds expressions to the columns of a child. */
public final class Attributes {
  private Attributes() {}

  public static StructType schema(List<Attribute> columns) {
    return DataTypeUtils.fromAttributes(Scala.seq(columns));
  }

  /** Where each value lies in the input, if all are columns, renamed or not. */
  public static Optional<int[]> ordinals(List<? extends Expression> values, List<Attribute> input) {
    Map<ExprId, Integer> positions = new HashMap<>();
    for (int i = 0; i < input.size(); i++) {
      positions.putIfAbsent(input.get(i).exprId(), i);
    }
    int[] ordinals = new int[values.size()];
    for (int i = 0; i < ordinals.length; i++) {
      Expression value = values.get(i) instanceof Alias alias ? alias.child() : values.get(i);
      Integer position = value instanceof Attribute column ? positions.get(column.exprId()) : null;
      if (position == null) {
        return Optional.empty();
      }
      ordinals[i] = position;
    }
    return Optional.of(ordinals);
  }

  public static UnsafeProjection projection(
      List<? extends Expression> values, List<Attribute> input) {
    UnsafeProjection projection =
        UnsafeProjection.create(Scala.<Expression>seq(values), Scala.seq(input));
    projection.initialize(TaskContext.getPartitionId());
    return projection;
  }

  public static List<Expression> expressions(Seq<? extends NamedExpression> named) {
    return Scala.list(named).stream().map(Expression.class::cast).toList();
  }

  /** The columns of the node's only child, or of its first. */
  public static List<Attribute> inputOf(SparkPlan node) {
    return Scala.list(node.children().head().output());
  }

  public static List<Attribute> of(StructType schema) {
    return List.copyOf(Scala.list(DataTypeUtils.toAttributes(schema)));
  }

  public static List<Attribute> concat(List<Attribute> first, List<Attribute> last) {
    return Stream.concat(first.stream(), last.stream()).toList();
  }

  /** Whether any part of any of the node's expressions passes the test. */
  public static boolean anyExpression(SparkPlan node, Predicate<Expression> test) {
    return node.expressions().exists(root -> root.exists(test::test));
  }

  /** The schema under which columns travel as the fields of one struct. */
  public static StructType wrap(StructType columns) {
    return new StructType().add("struct", columns);
  }

  /** A new column. */
  public static Alias named(Expression value, String name) {
    return inPlaceOf(of(new StructType().add(name, value.dataType())).get(0), value);
  }

  /** The value, as if it were {@code column}. */
  public static Alias inPlaceOf(Attribute column, Expression value) {
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        column.qualifier(),
        Option.apply(column.metadata()),
        Scala.seq(List.of()));
  }
}
