package io.bowstring.shim;

import java.io.DataInputStream;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.api.python.PythonWorker;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/**
 * A runner with every setting of one of Spark's, which talks to the worker in its own way. Minors
 * that add settings have a subclass.
 */
public class DelegatingRunner extends BasePythonRunner<Object, ColumnarBatch> {
  /** The parts that are not Spark's. */
  public interface Conversation {
    String workerModule();

    Map<String, String> environment();

    BasePythonRunner<Object, ColumnarBatch>.Writer newWriter(
        DelegatingRunner runner, SparkEnv env, PythonWorker worker, int partition);

    scala.collection.Iterator<ColumnarBatch> newReader(DelegatingRunner runner, Reading reading);
  }

  /** What Spark hands a reader. {@code process} is a pid or a handle, depending on the minor. */
  public record Reading(
      DataInputStream stream,
      BasePythonRunner<Object, ColumnarBatch>.Writer writer,
      long startTime,
      SparkEnv env,
      PythonWorker worker,
      Option<Object> process,
      AtomicBoolean releasedOrClosed,
      TaskContext context) {}

  public final BasePythonRunner<?, ?> stock;
  private final Conversation conversation;

  public DelegatingRunner(BasePythonRunner<?, ?> stock, Conversation conversation) {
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
    return conversation.workerModule();
  }

  @Override
  public Map<String, String> envVars() {
    return conversation.environment();
  }

  @Override
  public BasePythonRunner<Object, ColumnarBatch>.Writer newWriter(
      SparkEnv env,
      PythonWorker worker,
      scala.collection.Iterator<Object> unused,
      int partition,
      TaskContext context) {
    return conversation.newWriter(this, env, worker, partition);
  }

  @Override
  public scala.collection.Iterator<ColumnarBatch> newReaderIterator(
      DataInputStream stream,
      BasePythonRunner<Object, ColumnarBatch>.Writer writer,
      long startTime,
      SparkEnv env,
      PythonWorker worker,
      Option<Object> process,
      AtomicBoolean releasedOrClosed,
      TaskContext context) {
    return conversation.newReader(
        this,
        new Reading(stream, writer, startTime, env, worker, process, releasedOrClosed, context));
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
