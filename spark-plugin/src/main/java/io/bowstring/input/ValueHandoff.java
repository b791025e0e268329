package io.bowstring.input;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.ValueWriter;
import java.io.Serializable;
import java.util.Iterator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Lets a stage of generated code write its values into its reader's batch. Both hold this object,
 * so each task has one copy for the two. A row that is not admitted comes as a row, and so does
 * every later one until the reader asks again. That keeps them in order.
 */
public final class ValueHandoff implements IntFunction<ValueWriter>, Serializable {
  private static final long serialVersionUID = 1L;

  private transient ValueWriter writer;
  private transient IntPredicate admits;

  /**
   * As {@code rows.hasNext()}, but rows go into {@code batch} for as long as they are admitted. The
   * test is given each row's number, or zero if the stage has none.
   */
  public boolean writeUntilRow(Iterator<InternalRow> rows, BatchEncoder batch, IntPredicate test) {
    writer = batch.valueWriter();
    admits = test;
    try {
      return rows.hasNext();
    } finally {
      writer = null;
      admits = null;
    }
  }

  /** For the generated code: where to write this row, or null if it must make a row. */
  @Override
  public ValueWriter apply(int number) {
    if (writer != null && !admits.test(number)) {
      writer = null;
    }
    return writer;
  }
}
