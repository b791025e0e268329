package io.bowstring.runner;

import io.bowstring.shim.DelegatingRunner;
import io.bowstring.transport.ProtocolViolation;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.api.python.SpecialLengths;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Reads the sections of the worker's reply. Spark handles all but the batches. */
final class ReplyReader extends BasePythonRunner<Object, ColumnarBatch>.ReaderIterator {
  private final BasePythonRunner<Object, ColumnarBatch>.Writer writer;
  private final DataInputStream reply;
  private final ResultBatches batches;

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
  }

  @Override
  public ColumnarBatch read() {
    if (writer.exception().isDefined()) {
      return ExceptionUtils.rethrow(writer.exception().get());
    }
    try {
      return readNextBatch();
    } catch (Exception e) {
      return handleException().isDefinedAt(e)
          ? handleException().apply(e)
          : ExceptionUtils.rethrow(e);
    }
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
        throw handlePythonException();
      } else if (section == SpecialLengths.END_OF_DATA_SECTION()) {
        handleEndOfDataSection();
        return null;
      } else {
        throw new ProtocolViolation("a section marked " + section);
      }
    }
  }
}
