package io.bowstring.parquet;

import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;

/**
 * Where an array lies among the levels. An entry makes a slot of it if it repeats at most at {@code
 * repetition} and is defined to {@code exists}. The slot is null unless it is defined to {@code
 * valid}.
 */
record Place(int repetition, int exists, int valid) {
  static final Place ROOT = new Place(0, 0, 0);

  /** That of the entries of the list that lies here. */
  Place ofEntries() {
    return new Place(repetition + 1, valid + 1, valid + 1);
  }

  Place ofField(ParquetColumn field) {
    int level = field.definitionLevel();
    // The element of a two-level list is the repeated field itself, and so is never null.
    boolean isNeverNull =
        level == valid && (field.required() || (repetition > 0 && exists == valid));
    boolean isOptional = level == valid + 1 && !field.required();
    Undecodable.unless((isNeverNull || isOptional) && level < Byte.MAX_VALUE, "unusual nesting");
    return new Place(repetition, exists, level);
  }
}
