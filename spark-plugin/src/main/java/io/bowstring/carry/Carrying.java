package io.bowstring.carry;

import io.bowstring.input.Input;
import io.bowstring.runner.OperatorContext;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * How rows become batches again. The columns {@code carried} lie at {@code sourceOrdinals} of the
 * numbered batches. Those {@code computed} are the first fields of each row, and its number is the
 * last. {@code order} picks the output from the two, one after the other.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Carrying(StructType carried, int[] sourceOrdinals, StructType computed, int[] order)
    implements Serializable {
  /** Each batch is valid until the next is asked for. */
  public Iterator<ColumnarBatch> batchesOf(Input rows) {
    NumberedBatches source = NumberedBatches.claim();
    return OperatorContext.runUnreported(
        context -> new CarriedBatches(context, this, source, rows));
  }
}
