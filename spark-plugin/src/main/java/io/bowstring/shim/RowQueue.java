package io.bowstring.shim;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Spark's spilling queue of rows, whose methods differ between minors. Its creator closes it. */
public record RowQueue(Consumer<UnsafeRow> adder, Supplier<UnsafeRow> remover, Runnable closer) {
  public void add(UnsafeRow row) {
    adder.accept(row);
  }

  /** The oldest row, which is valid until the next is removed. */
  public UnsafeRow remove() {
    return remover.get();
  }

  public void close() {
    closer.run();
  }
}
