package io.bowstring.plan;

import io.bowstring.config.Settings;
import io.bowstring.exec.OperatorSpec;
import io.bowstring.spec.OperatorSpecs;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function1;
import scala.PartialFunction;

/**
 * Takes over Spark's Python operators. They are claimed as row operators before Spark inserts its
 * transitions, and so before another plugin can; afterwards the needless transitions are removed.
 */
public final class BowstringRule extends ColumnarRule {
  private final SparkSession session;

  public BowstringRule(SparkSession session) {
    this.session = session;
  }

  /** For adaptive execution, while it still sees the whole plan. */
  public Rule<SparkPlan> beforeStages() {
    return whenEnabled(
        "BowstringChunkExchanges", plan -> GroupPlans.withChunkedExchanges(plan, conf()));
  }

  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return whenEnabled(
        "BowstringClaimOperators",
        plan -> {
          InputFileUses.mark(plan);
          return GroupPlans.withChunkedExchanges(plan, conf())
              .transformDown(everywhere(this::claim));
        });
  }

  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return whenEnabled(
        "BowstringKeepColumns", plan -> plan.transformUp(everywhere(Transitions::remove)));
  }

  private SQLConf conf() {
    return session.sessionState().conf();
  }

  private SparkPlan claim(SparkPlan node) {
    return OperatorSpecs.of(node).map(spec -> claim(spec, node)).orElse(node);
  }

  private SparkPlan claim(OperatorSpec spec, SparkPlan node) {
    Optional<String> refusal = Refusals.of(spec, node, conf());
    if (refusal.isPresent() && Settings.isStrict(conf())) {
      throw new IllegalStateException(
          node.nodeName()
              + " would not be accelerated, and "
              + Settings.STRICT.key()
              + " is on. "
              + refusal.get());
    }
    return refusal.isPresent()
        ? node
        : spec.replace(GroupPlans.withHashedGroups(node, conf()), conf());
  }

  private Rule<SparkPlan> whenEnabled(String name, UnaryOperator<SparkPlan> rewrite) {
    return new Rule<>() {
      @Override
      public String ruleName() {
        return name;
      }

      @Override
      public SparkPlan apply(SparkPlan plan) {
        return Settings.isEnabled(BowstringRule.this.conf()) ? rewrite.apply(plan) : plan;
      }
    };
  }

  private static PartialFunction<SparkPlan, SparkPlan> everywhere(
      Function1<SparkPlan, SparkPlan> function) {
    return PartialFunction.fromFunction(function);
  }
}
