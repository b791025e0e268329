package io.bowstring.plan;

import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.exec.DelegatingExec;
import io.bowstring.exec.OperatorSpec;
import io.bowstring.exec.PythonExec;
import io.bowstring.runner.PatchOutcome;
import io.bowstring.spec.OperatorSpecs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.catalyst.expressions.PythonFuncExpression;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SimpleMode$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import scala.runtime.BoxedUnit;

/** Says for each Python operator whether it is accelerated. Spark loads it by name. */
public final class Explainer implements ExtendedExplainGenerator {
  private static final String TITLE = "Bowstring";

  public static String verdictsOf(QueryExecution query) {
    if (!query.analyzed().isStreaming()) {
      return new Explainer().generateExtendedInfo(query.executedPlan());
    }
    // Only Spark's explain plans a stream without starting it. In a cloned session, it calls us.
    SessionState copy = query.sparkSession().cloneSession().sessionState();
    copy.conf()
        .setConfString(SQLConf.EXTENDED_EXPLAIN_PROVIDERS().key(), Explainer.class.getName());
    String explained =
        copy.executePlan(query.analyzed(), CommandExecutionMode.SKIP())
            .explainString(SimpleMode$.MODULE$);
    return StringUtils.substringAfterLast(explained, "(" + TITLE + ") ==").strip();
  }

  @Override
  public String title() {
    return TITLE;
  }

  @Override
  public String generateExtendedInfo(SparkPlan plan) {
    List<String> lines = new ArrayList<>();
    visit(plan, false, lines, Collections.newSetFromMap(new IdentityHashMap<>()));
    if (lines.isEmpty()) {
      return "The query has no Python operator.";
    }
    if (!Settings.patchesWorkers(plan.conf())) {
      lines.add("Worker patches are off. Set " + Settings.WORKER_PATCHES.key() + " to true.");
    }
    return String.join("\n", lines);
  }

  /** {@code unplanned} holds where adaptive execution has yet to apply the rule. */
  private static void visit(
      SparkPlan node, boolean unplanned, List<String> lines, Set<SparkPlan> seen) {
    if (!seen.add(node)) {
      return;
    }
    verdict(node, unplanned).ifPresent(verdict -> lines.add(label(node) + ": " + verdict));
    if (node instanceof PythonExec || (unplanned && Settings.isEnabled(node.conf()))) {
      GroupPlans.refusal(stockOf(node), node.conf())
          .ifPresent(reason -> lines.add("  Spark's exchange and sort stay. " + reason));
    }
    if (node instanceof PythonExec python) {
      for (PatchOutcome outcome : python.ownMetrics().patchOutcomes().value()) {
        lines.add("  " + outcome.describe());
      }
    }
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      InputFileUses.mark(adaptive.executedPlan());
      visit(
          adaptive.executedPlan(),
          !adaptive.toString().startsWith("AdaptiveSparkPlan isFinalPlan=true"),
          lines,
          seen);
    } else if (node instanceof QueryStageExec stage) {
      visit(stage.plan(), false, lines, seen);
    } else if (node instanceof ReusedExchangeExec reused) {
      visit(reused.child(), unplanned, lines, seen);
    } else if (node instanceof InMemoryTableScanExec cache) {
      visit(cache.relation().cachedPlan(), false, lines, seen);
    } else if (node instanceof CommandResultExec command) {
      visit(command.commandPhysicalPlan(), false, lines, seen);
    }
    Scala.list(node.children()).forEach(child -> visit(child, unplanned, lines, seen));
    Scala.list(node.subqueries()).forEach(subquery -> visit(subquery, false, lines, seen));
  }

  private static SparkPlan stockOf(SparkPlan node) {
    return node instanceof DelegatingExec delegating ? delegating.stock() : node;
  }

  private static String label(SparkPlan node) {
    SparkPlan stock = stockOf(node);
    Set<String> names = new LinkedHashSet<>();
    stock
        .expressions()
        .foreach(
            root -> {
              root.foreach(
                  each -> {
                    if (each instanceof PythonFuncExpression function) {
                      names.add(function.name());
                    }
                    return BoxedUnit.UNIT;
                  });
              return null;
            });
    return stock.nodeName() + (names.isEmpty() ? "" : "(" + String.join(", ", names) + ")");
  }

  private static Optional<String> verdict(SparkPlan node, boolean unplanned) {
    if (OperatorSpecs.isReplacement(node)) {
      return Optional.of("accelerated");
    }
    Optional<OperatorSpec> spec = OperatorSpecs.of(node);
    if (spec.isEmpty()) {
      return Optional.empty();
    }
    // A cached plan belongs to a copy of the session that it was cached in.
    SQLConf conf = node.conf();
    String key = Settings.ENABLED.key();
    Optional<String> refusal = Refusals.of(spec.get(), node, conf);
    if (refusal.isEmpty() && !Settings.isEnabled(conf)) {
      refusal = Optional.of("The session has not opted in. Set " + key + " to true.");
    } else if (refusal.isEmpty() && !unplanned) {
      refusal =
          Optional.of("It was planned before " + key + " was set. Build the DataFrame again.");
    }
    return Optional.of(refusal.map(reason -> "not accelerated. " + reason).orElse("accelerated"));
  }
}
