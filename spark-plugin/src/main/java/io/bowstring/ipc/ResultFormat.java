package io.bowstring.ipc;

import java.util.function.Consumer;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that an operator expects back; if {@code wrapped}, as the fields of one struct
 * column. {@code check} sees the Spark types of what came back, and throws if Spark would.
 */
public record ResultFormat(StructType columns, boolean wrapped, Consumer<StructType> check) {
  /** Results that Spark reads by position, whatever their types. */
  public static ResultFormat unchecked(StructType columns, boolean wrapped) {
    return new ResultFormat(columns, wrapped, actual -> {});
  }
}
