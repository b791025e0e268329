package io.bowstring.runner;

import io.bowstring.shim.DelegatingRunner;
import io.bowstring.transport.ProtocolViolation;
import io.bowstring.transport.WorkerGone;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.api.python.SpecialLengths;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads the sections of the worker's reply. Spark handles all but the batches. */
final class ReplyReader extends BasePythonRunner<Object, ColumnarBatch>.ReaderIterator {
  private final BasePythonRunner<Object, ColumnarBatch>.Writer writer;
  private final DataInputStream reply;
  private final ResultBatches batches;
  private final DelegatingRunner runner;

  ReplyReader(
      DelegatingRunner runner,
      DelegatingRunner.Reading reading,
      DataInputStream reply,
      ResultBatches batches) {
    runner.super(
        reply,
        reading.writer(),
        reading.startTime(),
        reading.env(),
        reading.worker(),
        reading.process(),
        reading.releasedOrClosed(),
        reading.context());
    this.writer = reading.writer();
    this.reply = reply;
    this.batches = batches;
    this.runner = runner;
  }

  @Override
  public ColumnarBatch read() {
    if (writer.exception().isDefined()) {
      return ExceptionUtils.rethrow(writer.exception().get());
    }
    try {
      return readNextBatch();
    } catch (WorkerGone e) {
      // Spark reports its own kill only at a clean end of the stream.
      long limit = runner.idleTimeoutSeconds();
      boolean timedOut = limit > 0 && e.silence().toSeconds() >= limit;
      return fail(timedOut ? runner.idleKillError().orElse(e) : e);
    } catch (Exception e) {
      return fail(e);
    }
  }

  private ColumnarBatch fail(Exception e) {
    return handleException().isDefinedAt(e)
        ? handleException().apply(e)
        : ExceptionUtils.rethrow(e);
  }

  /** PySpark before 4.2 recognises a function's error only by a frame of Spark's runners. */
  private RuntimeException asRaisedByStockRunner(RuntimeException error) {
    StackTraceElement frame =
        new StackTraceElement(runner.stock.getClass().getName(), "compute", null, -1);
    error.setStackTrace(ArrayUtils.add(error.getStackTrace(), frame));
    return error;
  }

  private ColumnarBatch readNextBatch() throws IOException {
    while (true) {
      ColumnarBatch batch = batches.next();
      if (batch != null) {
        return batch;
      }
      int section = reply.readInt();
      if (section == SpecialLengths.START_ARROW_STREAM()) {
        batches.startStream();
      } else if (section == SpecialLengths.TIMING_DATA()) {
        handleTimingData();
      } else if (section == SpecialLengths.PYTHON_EXCEPTION_THROWN()) {
        throw asRaisedByStockRunner(handlePythonException());
      } else if (section == SpecialLengths.END_OF_DATA_SECTION()) {
        handleEndOfDataSection();
        return null;
      } else {
        throw new ProtocolViolation("a section marked " + section);
      }
    }
  }
}
