package io.bowstring.pool;

import io.bowstring.catalyst.Scala;
import io.bowstring.config.Settings;
import io.bowstring.runner.Interpreter;
import io.bowstring.runner.WorkerModule;
import io.bowstring.runner.WorkerOptions;
import io.bowstring.transport.Ping;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.apache.commons.lang3.SystemUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.python.PythonWorker;
import org.apache.spark.api.python.PythonWorkerFactory;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.internal.ReadOnlySQLConf;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Product;
import scala.Tuple2;

/**
 * A pool of PySpark's own workers, which gives a task that has opted in one of Bowstring's instead.
 */
final class SharingPool extends PythonWorkerFactory {
  private static final String WORKER = "pyspark.worker";
  private static final String DAEMON = "pyspark.daemon";

  private final SparkEnv env;
  private final Interpreter interpreter;
  private final Map<String, String> variables;

  /** The environment of each worker that came from Bowstring's pool, which is that pool's key. */
  private final Map<PythonWorker, scala.collection.immutable.Map<String, String>> borrowed =
      Collections.synchronizedMap(new WeakHashMap<>());

  private SharingPool(
      SparkEnv env, String python, scala.collection.immutable.Map<String, String> variables) {
    super(python, WORKER, DAEMON, variables, /* useDaemonEnabled= */ true);
    this.env = env;
    this.variables = Scala.javaMap(variables);
    interpreter = new Interpreter(python, this.variables.get("SPARK_JOB_ARTIFACT_UUID"));
  }

  /** {@code key} is an interpreter, a worker module, a daemon module and an environment. */
  @SuppressWarnings("unchecked")
  static Optional<PythonWorkerFactory> forKey(SparkEnv env, Product key) {
    if (key.productArity() != 4
        || !key.productElement(1).equals(WORKER)
        || !key.productElement(2).equals(DAEMON)
        || !env.conf().getBoolean("spark.python.use.daemon", true)) {
      return Optional.empty();
    }
    var variables = (scala.collection.immutable.Map<String, String>) key.productElement(3);
    // A worker that is not reused has nothing to gain. A pipelined one reads on a second thread.
    return variables.contains("SPARK_REUSE_WORKER")
            && !variables.contains("SPARK_PIPELINED_UDF")
            && !SystemUtils.IS_OS_WINDOWS
        ? Optional.of(new SharingPool(env, (String) key.productElement(0), variables))
        : Optional.empty();
  }

  @Override
  public Tuple2<PythonWorker, Option<ProcessHandle>> create() {
    WorkerModule module = WorkerModule.replacing(WORKER, DAEMON, interpreter);
    if (TaskContext.get() == null || !module.isOurs() || !isOn(Settings.ENABLED)) {
      return super.create();
    }
    WorkerOptions options = new WorkerOptions(/* segmentBytes= */ 0, isOn(Settings.WORKER_PATCHES));
    var ours = Scala.map(module.environment(interpreter, variables, options));
    boolean isProven = interpreter.loadsOurModule().isPresent();
    try {
      return borrow(ours);
    } catch (Exception e) {
      if (isProven || Thread.currentThread().isInterrupted()) {
        return ExceptionUtils.rethrow(e);
      }
      Tuple2<PythonWorker, Option<ProcessHandle>> stock = super.create();
      interpreter.recordUnloadable(e);
      return stock;
    }
  }

  private Tuple2<PythonWorker, Option<ProcessHandle>> borrow(
      scala.collection.immutable.Map<String, String> ours) throws IOException {
    var created =
        env.createPythonWorker(
            interpreter.path(),
            WorkerModule.OURS,
            WorkerModule.OUR_DAEMON,
            ours,
            /* useDaemon= */ true);
    PythonWorker worker = created._1();
    borrowed.put(worker, ours);
    // From Spark 4.2 a worker loads its module after it has connected, and Spark would not retry.
    if (interpreter.loadsOurModule().isEmpty()) {
      try {
        Ping.exchange(worker.channel());
      } catch (IOException e) {
        stopWorker(worker);
        throw e;
      }
      interpreter.recordLoaded();
    }
    return created;
  }

  /** A query's session decides for it. RDD code belongs to none, so the application decides. */
  private boolean isOn(ConfigEntry<Object> setting) {
    SQLConf conf = SQLConf.get();
    boolean isQuery =
        !(conf instanceof ReadOnlySQLConf)
            || TaskContext.get().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()) != null;
    return (Boolean) (isQuery ? conf.getConf(setting) : env.conf().get(setting));
  }

  @Override
  public void releaseWorker(PythonWorker worker) {
    var ours = borrowed.get(worker);
    if (ours == null) {
      super.releaseWorker(worker);
    } else {
      env.releasePythonWorker(
          interpreter.path(), WorkerModule.OURS, WorkerModule.OUR_DAEMON, ours, worker);
    }
  }

  @Override
  public void stopWorker(PythonWorker worker) {
    var ours = borrowed.get(worker);
    if (ours == null) {
      super.stopWorker(worker);
    } else {
      env.destroyPythonWorker(
          interpreter.path(), WorkerModule.OURS, WorkerModule.OUR_DAEMON, ours, worker);
    }
  }
}
