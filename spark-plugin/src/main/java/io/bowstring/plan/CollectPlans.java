package io.bowstring.plan;

import io.bowstring.operator.CollectOperator;
import io.bowstring.runner.Meters;
import io.bowstring.shim.Scala;
import io.bowstring.shim.WorkerSettings;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import scala.Option;

/** Runs the collect operator on a plan that Spark has already prepared. */
public final class CollectPlans {
  private CollectPlans() {}

  /** The plan's output as rows of one cell each. See {@link CollectOperator}. */
  @SuppressWarnings("unchecked")
  public static RDD<InternalRow> cellsOf(SparkPlan executed) {
    if (executed instanceof AdaptiveSparkPlanExec adaptive) {
      return adaptive.withFinalPlanUpdate(CollectPlans::cellsOf);
    }
    Optional<SparkPlan> columns = Transitions.columnsOf(executed);
    RDD<?> input = columns.isPresent() ? columns.get().executeColumnar() : executed.execute();
    WorkerSettings settings =
        WorkerSettings.of(executed.conf(), Scala.map(Map.of()), Option.empty(), Option.empty());
    Evaluator<InternalRow> evaluator =
        new Evaluator<>(
            new CollectOperator(
                Scala.list(executed.output()), CollectOperator.Receiver.CLASSIC_DRIVER, settings),
            columns.isPresent() ? Format.COLUMNS : Format.ROWS,
            Format.ROWS,
            Meters.register(executed.sparkContext()),
            /* segmentBytes= */ 0);
    return ((RDD<Object>) input)
        .mapPartitionsWithEvaluator(evaluator, Scala.tag(InternalRow.class));
  }
}
