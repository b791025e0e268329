package io.bowstring.shim;

import java.io.DataInputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.api.python.PythonWorker;
import scala.Option;

/**
 * A runner with every setting of one of Spark's, which talks to the worker in its own way. Minors
 * that add settings have a subclass.
 */
public class DelegatingRunner<T> extends BasePythonRunner<Object, T> {
  /** The parts that are not Spark's. */
  public interface Conversation<T> {
    /** The module to run in place of Spark's. */
    Optional<String> workerModule();

    /** The daemon that forks it, in place of Spark's. */
    Optional<String> daemonModule();

    Map<String, String> environment();

    BasePythonRunner<Object, T>.Writer newWriter(
        DelegatingRunner<T> runner, SparkEnv env, PythonWorker worker, int partition);

    scala.collection.Iterator<T> newReader(DelegatingRunner<T> runner, Reading<T> reading);
  }

  /** What Spark hands a reader. {@code process} is a pid or a handle, depending on the minor. */
  public record Reading<T>(
      DataInputStream stream,
      BasePythonRunner<Object, T>.Writer writer,
      long startTime,
      SparkEnv env,
      PythonWorker worker,
      Option<Object> process,
      AtomicBoolean releasedOrClosed,
      TaskContext context) {}

  public final BasePythonRunner<?, ?> stock;
  private final Conversation<T> conversation;

  public DelegatingRunner(BasePythonRunner<?, ?> stock, Conversation<T> conversation) {
    super(
        stock.funcs(),
        stock.evalType(),
        stock.argOffsets(),
        stock.jobArtifactUUID(),
        stock.metrics());
    this.stock = stock;
    this.conversation = conversation;
  }

  @Override
  public String org$apache$spark$api$python$BasePythonRunner$$workerModule() {
    return conversation
        .workerModule()
        .orElseGet(super::org$apache$spark$api$python$BasePythonRunner$$workerModule);
  }

  @Override
  public String org$apache$spark$api$python$BasePythonRunner$$daemonModule() {
    return conversation
        .daemonModule()
        .orElseGet(super::org$apache$spark$api$python$BasePythonRunner$$daemonModule);
  }

  @Override
  public Map<String, String> envVars() {
    return conversation.environment();
  }

  @Override
  public BasePythonRunner<Object, T>.Writer newWriter(
      SparkEnv env,
      PythonWorker worker,
      scala.collection.Iterator<Object> unused,
      int partition,
      TaskContext context) {
    return conversation.newWriter(this, env, worker, partition);
  }

  @Override
  public scala.collection.Iterator<T> newReaderIterator(
      DataInputStream stream,
      BasePythonRunner<Object, T>.Writer writer,
      long startTime,
      SparkEnv env,
      PythonWorker worker,
      Option<Object> process,
      AtomicBoolean releasedOrClosed,
      TaskContext context) {
    return conversation.newReader(
        this,
        new Reading<>(stream, writer, startTime, env, worker, process, releasedOrClosed, context));
  }

  /** Spark's error for a worker that it has killed for idling, if it kills any. */
  public Optional<Exception> idleKillError() {
    return Optional.empty();
  }

  @Override
  public String pythonExec() {
    return stock.pythonExec();
  }

  @Override
  public int bufferSize() {
    return stock.bufferSize();
  }

  @Override
  public int batchSizeForPythonUDF() {
    return stock.batchSizeForPythonUDF();
  }

  @Override
  public boolean faultHandlerEnabled() {
    return stock.faultHandlerEnabled();
  }

  @Override
  public long idleTimeoutSeconds() {
    return stock.idleTimeoutSeconds();
  }

  @Override
  public boolean hideTraceback() {
    return stock.hideTraceback();
  }

  @Override
  public boolean simplifiedTraceback() {
    return stock.simplifiedTraceback();
  }
}
