package io.bowstring.runner;

import java.io.File;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.python.BasePythonRunner;

/** The Python module that serves a task: ours from the jar, unless the user has named their own. */
record WorkerModule(String name, Optional<String> path) {
  private static final String OURS = "pyspark_bowstring";
  private static final Optional<String> PATH_IN_JAR = pathInJar();

  static WorkerModule replacing(BasePythonRunner<?, ?> stock) {
    String worker = stock.org$apache$spark$api$python$BasePythonRunner$$workerModule();
    String daemon = stock.org$apache$spark$api$python$BasePythonRunner$$daemonModule();
    return worker.equals("pyspark.worker")
            && daemon.equals("pyspark.daemon")
            && PATH_IN_JAR.isPresent()
        ? new WorkerModule(OURS, PATH_IN_JAR)
        : new WorkerModule(worker, Optional.empty());
  }

  private static Optional<String> pathInJar() {
    URL jar = WorkerModule.class.getProtectionDomain().getCodeSource().getLocation();
    return Optional.ofNullable(FileUtils.toFile(jar))
        .map(file -> new File(file, "python").getAbsolutePath())
        // A search path has no way to escape its separator.
        .filter(path -> !path.contains(File.pathSeparator));
  }

  boolean isOurs() {
    return path.isPresent();
  }

  Map<String, String> environment(Map<String, String> stock) {
    Map<String, String> variables = new HashMap<>(stock);
    path.ifPresent(
        ours ->
            variables.merge(
                "PYTHONPATH",
                ours,
                (theirs, last) -> theirs.isEmpty() ? last : theirs + File.pathSeparator + last));
    return variables;
  }
}
