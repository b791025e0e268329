package io.bowstring.exec;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.vector.UnsafeCopier;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A nested value from a vector, in the form that Spark's own Python operators give it. Some of
 * Spark's code reads beneath the nulls of a {@code ColumnarArray}, so none may reach it. Generated
 * code evaluates this only for the columns that it uses.
 */
public final class AsUnsafe extends Expression implements Serializable {
  private static final long serialVersionUID = 1L;

  private record Copiers(DataType type) implements Supplier<UnsafeCopier>, Serializable {
    @Override
    public UnsafeCopier get() {
      return new UnsafeCopier(type);
    }
  }

  private final Expression child;

  /** Public, since Spark copies a node through its constructor. */
  public AsUnsafe(Expression child) {
    this.child = child;
  }

  public static boolean isNested(DataType type) {
    return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
  }

  /** The rows of {@code columns}, with every nested value copied. */
  public static SparkPlan rowsOf(SparkPlan columns) {
    SparkPlan rows = new ColumnarToRowExec(columns);
    List<NamedExpression> values = Scala.list(rows.output()).stream().map(AsUnsafe::of).toList();
    ProjectExec copying = new ProjectExec(Scala.seq(values), rows);
    return isAppliedBy(copying) ? copying : rows;
  }

  private static NamedExpression of(Attribute column) {
    return isNested(column.dataType())
        ? Attributes.inPlaceOf(column, new AsUnsafe(column))
        : column;
  }

  /** Whether the projection is one that {@link #rowsOf} made, and so changes no value. */
  public static boolean isAppliedBy(ProjectExec project) {
    return project
        .projectList()
        .exists(value -> value instanceof Alias alias && alias.child() instanceof AsUnsafe);
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public boolean nullable() {
    return child.nullable();
  }

  @Override
  public DataType dataType() {
    return child.dataType();
  }

  @Override
  public String prettyName() {
    return "as_unsafe";
  }

  /** Outside whole-stage code, {@code ColumnarToRowExec} has already made unsafe rows. */
  @Override
  public Object eval(InternalRow row) {
    return child.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    // Only the JDK's types are named, since the compiler's class loader may not have this jar.
    String copiers =
        context.addReferenceObj("copiers", new Copiers(dataType()), Supplier.class.getName());
    String operator = UnaryOperator.class.getName();
    String copier =
        context.addMutableState(
            operator,
            "copier",
            name -> name + " = (" + operator + ") " + copiers + ".get();",
            /* forceInline= */ false,
            /* useFreshName= */ true);
    String type = CodeGenerator.javaType(dataType());
    ExprCode source = child.genCode(context);
    String copy =
        "%s %s = %s ? null : (%1$s) %s.apply(%s);"
            .formatted(type, result.value(), source.isNull(), copier, source.value());
    CodeBlock code = new CodeBlock(Scala.seq(List.of(copy)), Scala.seq(List.of()));
    return new ExprCode(source.code().$plus(code), source.isNull(), result.value());
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new AsUnsafe(children.head());
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return List.of(child).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof AsUnsafe;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof AsUnsafe copy && child.equals(copy.child);
  }

  @Override
  public int hashCode() {
    return child.hashCode();
  }
}
