package io.bowstring.plan;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.exec.AsUnsafe;
import io.bowstring.exec.CarryColumnsExec;
import io.bowstring.exec.NumberRowsExec;
import io.bowstring.exec.SelectColumnsExec;
import io.bowstring.exec.WriteValuesExec;
import io.bowstring.operator.Arguments;
import io.bowstring.vector.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Rebuilds a chain of filters, projections and broadcast joins so that it sees only the columns
 * that it computes with. Spark still runs it, and the other columns go round it.
 */
final class CarryPlans {
  /** From the bottom up. */
  private final List<SparkPlan> chain = new ArrayList<>();

  private final SparkPlan bottom;

  /** For each column that is one of the bottom's, renamed or not, its place there. */
  private final Map<ExprId, Integer> carried = new HashMap<>();

  /** Those of them that the chain computes with. */
  private final Set<ExprId> needed = new HashSet<>();

  /** Whether another value takes the id of a carried column, as some of Spark's rules make it. */
  private boolean reusesAnId;

  private CarryPlans(SparkPlan top) {
    SparkPlan node = top;
    for (; isLink(node); node = inputOf(node)) {
      chain.add(0, node);
    }
    bottom = node;
    List<Attribute> columns = Scala.list(bottom.output());
    IntStream.range(0, columns.size())
        .forEach(i -> carried.putIfAbsent(columns.get(i).exprId(), i));
    chain.forEach(this::noteRenamed);
    for (int i = chain.size() - 1; i >= 0; i--) {
      noteNeeded(chain.get(i));
    }
  }

  /** A plan with the same rows that produces columns, if {@code top} ends a chain above columns. */
  static Optional<SparkPlan> columnsOf(SparkPlan top) {
    if (!Settings.carriesColumns(top.conf()) || !Layout.of(top.schema()).isViewable()) {
      return Optional.empty();
    }
    CarryPlans plans = new CarryPlans(top);
    return plans.canCarry()
        ? Transitions.columnsOf(plans.bottom).map(plans::rebuild)
        : Optional.empty();
  }

  private static boolean isLink(SparkPlan node) {
    return node instanceof FilterExec
        || node instanceof BroadcastHashJoinExec
        || (node instanceof ProjectExec project && !AsUnsafe.isAppliedBy(project));
  }

  private static SparkPlan inputOf(SparkPlan link) {
    return link.children().apply(streamedSide(link));
  }

  private static int streamedSide(SparkPlan link) {
    return link instanceof BroadcastHashJoinExec join && join.buildSide() instanceof BuildLeft$
        ? 1
        : 0;
  }

  /** Whether the node ends a chain that does more than select. */
  static boolean isChain(SparkPlan node) {
    return isLink(node)
        && (!(node instanceof ProjectExec project)
            || SelectColumnsExec.ordinalsOf(project).isEmpty()
            || isChain(project.child()));
  }

  private Optional<ExprId> carriedBy(Expression value) {
    return (value instanceof Alias alias ? alias.child() : value) instanceof Attribute column
            && carried.containsKey(column.exprId())
        ? Optional.of(column.exprId())
        : Optional.empty();
  }

  private void noteRenamed(SparkPlan link) {
    if (link instanceof ProjectExec project) {
      for (NamedExpression value : Scala.list(project.projectList())) {
        Optional<Integer> ordinal = carriedBy((Expression) value).map(carried::get);
        Integer before = carried.get(value.exprId());
        reusesAnId |= before != null && !ordinal.equals(Optional.of(before));
        ordinal.ifPresent(place -> carried.put(value.exprId(), place));
      }
    }
  }

  private void noteNeeded(SparkPlan link) {
    if (link instanceof ProjectExec project) {
      Attributes.expressions(project.projectList()).stream()
          .filter(this::staysInChain)
          .forEach(value -> noteNeeded(value.references()));
    } else {
      noteNeeded(link.references());
    }
  }

  private void noteNeeded(AttributeSet columns) {
    Scala.list(columns.toSeq()).forEach(column -> needed.add(column.exprId()));
  }

  private boolean staysInChain(Expression value) {
    return carriedBy(value).isEmpty() || needed.contains(((NamedExpression) value).exprId());
  }

  private static boolean isWide(SparkPlan node) {
    return WholeStageCodegenExec.isTooManyFields(node.conf(), node.schema());
  }

  /**
   * Spark checks a filter's conditions in another order where it generates whole stages, which it
   * does not for wide rows. So the chain must stay as wide or as narrow as it is.
   */
  private boolean canCarry() {
    boolean readsVectorsToday = bottom instanceof ColumnarToRowExec;
    return !reusesAnId
        && chain.stream().allMatch(link -> isWide(link) == isWide(bottom))
        && chain.stream().allMatch(link -> isWide(bottom) || hasRoomForNumber(link))
        && (readsVectorsToday
            || neededColumns(bottom).stream()
                .allMatch(column -> Transitions.readsAlike(column.dataType())));
  }

  private static boolean hasRoomForNumber(SparkPlan link) {
    return !WholeStageCodegenExec.isTooManyFields(
        link.conf(), link.schema().add("number", DataTypes.IntegerType));
  }

  private List<Attribute> neededColumns(SparkPlan node) {
    return Scala.list(node.output()).stream()
        .filter(column -> needed.contains(column.exprId()))
        .toList();
  }

  private SparkPlan rebuild(SparkPlan columns) {
    Alias number = Attributes.named(Literal.create(0, DataTypes.IntegerType), "row_in_batch");
    SparkPlan numbered =
        new NumberRowsExec(project(neededColumns(columns), List.of(number), columns));
    SparkPlan rows =
        bottom instanceof ColumnarToRowExec
            ? new ColumnarToRowExec(numbered)
            : AsUnsafe.rowsOf(numbered);
    List<NamedExpression> passengers = new ArrayList<>(List.of(number.toAttribute()));
    if (isWide(bottom)) {
      Alias ballast = ballast(bottom.conf());
      rows = project(Scala.list(rows.output()), List.of(ballast), rows);
      passengers.add(0, ballast.toAttribute());
    }
    for (SparkPlan link : chain) {
      rows = rebuild(link, rows, passengers);
    }
    SparkPlan top = chain.get(chain.size() - 1);
    List<Attribute> output = Scala.list(top.output());
    List<Attribute> computed =
        output.stream().filter(column -> carriedBy(column).isEmpty()).toList();
    return new CarryColumnsExec(
        project(
            output.stream().map(this::standIn).toList(),
            List.of(),
            WriteValuesExec.over(
                project(computed, List.of(number.toAttribute()), rows), computed.size())),
        top.outputPartitioning(),
        top.outputOrdering());
  }

  /** A null that counts as too many fields. */
  private static Alias ballast(SQLConf conf) {
    StructType wide =
        Arguments.numbered(Collections.nCopies(conf.wholeStageMaxNumFields(), DataTypes.NullType));
    return Attributes.named(Literal.create(null, wide), "wide");
  }

  private SparkPlan rebuild(SparkPlan link, SparkPlan input, List<NamedExpression> passengers) {
    if (link instanceof ProjectExec project) {
      List<NamedExpression> values =
          Scala.list(project.projectList()).stream()
              .filter(value -> staysInChain((Expression) value))
              .toList();
      SparkPlan narrower = project(values, passengers, input);
      narrower.copyTagsFrom(link);
      return narrower;
    }
    List<SparkPlan> children = new ArrayList<>(Scala.list(link.children()));
    children.set(streamedSide(link), input);
    return Nodes.withChildren(link, children);
  }

  private NamedExpression standIn(Attribute column) {
    Integer ordinal = carried.get(column.exprId());
    return ordinal == null
        ? column
        : Attributes.inPlaceOf(
            column, new BoundReference(ordinal, column.dataType(), column.nullable()));
  }

  private static SparkPlan project(
      List<? extends NamedExpression> first,
      List<? extends NamedExpression> last,
      SparkPlan child) {
    return new ProjectExec(
        Scala.seq(Stream.<NamedExpression>concat(first.stream(), last.stream()).toList()), child);
  }
}
