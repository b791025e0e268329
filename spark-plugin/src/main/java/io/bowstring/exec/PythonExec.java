package io.bowstring.exec;

import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.runner.OperatorMetrics;
import io.bowstring.runner.WorkerOptions;
import io.bowstring.shim.Shims;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.vector.Layout;
import java.util.List;
import java.util.Map;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.JobArtifactState;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.python.MapInArrowExec;
import org.apache.spark.sql.execution.python.PythonSQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;
import scala.collection.immutable.Seq;

/** Runs one of Spark's Python operators on Bowstring's encoders and transport, as its spec says. */
public final class PythonExec extends DelegatingExec {
  private static final long serialVersionUID = 1L;

  private final PythonExecSpec spec;
  private final Format input;
  private final Format output;

  /** Only the thread that plans a query knows whose artifacts it may use. */
  private final Option<String> artifactUuid =
      JobArtifactSet.getCurrentJobArtifactState().map(JobArtifactState::uuid);

  private transient OperatorMetrics ownMetrics;
  private transient SparkPlan metered;

  /** One that reads and writes rows. */
  public PythonExec(SparkPlan stock, PythonExecSpec spec) {
    this(stock, spec, Format.ROWS, Format.ROWS);
  }

  private PythonExec(SparkPlan stock, PythonExecSpec spec, Format input, Format output) {
    super(stock);
    this.spec = spec;
    this.input = input;
    this.output = output;
  }

  @Override
  DelegatingExec with(SparkPlan other) {
    return new PythonExec(other, spec, input, output);
  }

  public boolean couldReadColumns() {
    return spec.readsColumns() && input == Format.ROWS;
  }

  public boolean couldTakeValues() {
    return spec.sendsAllColumns() && input == Format.ROWS;
  }

  public boolean couldWriteColumns() {
    return spec.writesColumns(stock, input) && Layout.of(schema()).isViewable();
  }

  public PythonExec readingColumnsOf(SparkPlan child) {
    return withFormats(stock.withNewChildren(Scala.seq(List.of(child))), Format.COLUMNS, output);
  }

  public PythonExec writingColumns() {
    return withFormats(stock, input, Format.COLUMNS);
  }

  private PythonExec withFormats(SparkPlan other, Format newInput, Format newOutput) {
    PythonExec node = new PythonExec(other, spec, newInput, newOutput);
    node.copyTagsFrom(this);
    return node;
  }

  @Override
  Object variant() {
    return List.of(spec, input, output);
  }

  @Override
  public String nodeName() {
    return spec.nodeName(stock);
  }

  @Override
  public String simpleString(int maxFields) {
    return spec.summary(stock, maxFields).orElseGet(() -> super.simpleString(maxFields));
  }

  @Override
  public boolean supportsColumnar() {
    return output == Format.COLUMNS;
  }

  @Override
  public Seq<Distribution> requiredChildDistribution() {
    return Scala.seq(spec.requiredDistribution(stock));
  }

  @Override
  public Seq<Seq<SortOrder>> requiredChildOrdering() {
    return Scala.seq(spec.requiredOrdering(stock).stream().map(Scala::<SortOrder>seq).toList());
  }

  public synchronized OperatorMetrics ownMetrics() {
    if (ownMetrics == null) {
      ownMetrics = OperatorMetrics.register(sparkContext());
    }
    return ownMetrics;
  }

  /** A node with the metrics that Spark's runners need: if need be, a map that never runs. */
  private synchronized SparkPlan metered() {
    if (metered == null) {
      metered =
          stock instanceof PythonSQLMetrics
              ? stock
              : new MapInArrowExec(Literal.TrueLiteral(), output(), stock, false, Option.empty());
    }
    return metered;
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    Map<String, SQLMetric> all = Scala.javaMap(metered().metrics());
    all.putAll(ownMetrics().byName());
    return Scala.map(all);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return evaluate();
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return evaluate();
  }

  private <T> RDD<T> evaluate() {
    WorkerSettings settings =
        WorkerSettings.of(
            conf(),
            ((PythonSQLMetrics) metered()).pythonMetrics(),
            artifactUuid,
            Shims.get().sessions().workerLogSession(this));
    OperatorEvaluator<T> evaluator =
        new OperatorEvaluator<>(
            spec.operator(stock, settings),
            input,
            output,
            ownMetrics(),
            new WorkerOptions(Settings.segmentBytes(conf()), Settings.patchesWorkers(conf())));
    return spec.execute(
        stock, Scala.list(children()).stream().map(input::execute).toList(), evaluator);
  }
}
