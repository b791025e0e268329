package io.bowstring.ipc;

import java.util.function.Consumer;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that an operator expects back; if {@code wrapped}, as the fields of one struct
 * column. {@code check} sees the Spark types of what came back, and throws if Spark would.
 */
public record ResultFormat(StructType columns, boolean wrapped, Consumer<StructType> check) {
  /** Columns that Spark reads by position, whatever their types. */
  public static ResultFormat flat(StructType columns) {
    return new ResultFormat(columns, false, actual -> {});
  }

  /** Fields of one struct that Spark reads by position, whatever their types. */
  public static ResultFormat wrapped(StructType columns) {
    return new ResultFormat(columns, true, actual -> {});
  }

  public ResultFormat checkedBy(Consumer<StructType> typeCheck) {
    return new ResultFormat(columns, wrapped, typeCheck);
  }
}
