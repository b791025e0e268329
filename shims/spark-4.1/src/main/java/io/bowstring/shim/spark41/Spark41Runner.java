package io.bowstring.shim.spark41;

import io.bowstring.shim.DelegatingRunner;
import org.apache.spark.api.python.BasePythonRunner;

/** Adds the worker settings of Spark 4.1. */
public class Spark41Runner extends DelegatingRunner {
  public Spark41Runner(BasePythonRunner<?, ?> stock, DelegatingRunner.Conversation conversation) {
    super(stock, conversation);
  }

  @Override
  public boolean killOnIdleTimeout() {
    return stock.killOnIdleTimeout();
  }

  @Override
  public long tracebackDumpIntervalSeconds() {
    return stock.tracebackDumpIntervalSeconds();
  }

  @Override
  public boolean killWorkerOnFlushFailure() {
    return stock.killWorkerOnFlushFailure();
  }
}
