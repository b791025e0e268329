package io.bowstring.shim;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.python.ArrowPythonRunner;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** What Spark's runners take from the driver, beside the functions and their arguments. */
public record WorkerSettings(
    String timeZone,
    boolean largeVarTypes,
    scala.collection.immutable.Map<String, String> conf,
    scala.collection.immutable.Map<String, SQLMetric> metrics,
    Option<String> artifactUuid,
    Option<String> sessionUuid,
    Option<String> profiler)
    implements Serializable {

  public static WorkerSettings of(
      SQLConf conf,
      scala.collection.immutable.Map<String, SQLMetric> metrics,
      Option<String> artifactUuid,
      Option<String> sessionUuid) {
    return new WorkerSettings(
        conf.sessionLocalTimeZone(),
        conf.arrowUseLargeVarTypes(),
        ArrowPythonRunner.getPythonRunnerConfMap(conf),
        metrics,
        artifactUuid,
        sessionUuid,
        conf.pythonUDFProfiler());
  }

  public WorkerSettings withConf(String key, String value) {
    Map<String, String> more = Scala.javaMap(conf);
    more.put(key, value);
    return new WorkerSettings(
        timeZone, largeVarTypes, Scala.map(more), metrics, artifactUuid, sessionUuid, profiler);
  }

  public WorkerSettings withoutProfiler() {
    return new WorkerSettings(
        timeZone, largeVarTypes, conf, metrics, artifactUuid, sessionUuid, Option.empty());
  }
}
