package io.bowstring.encode;

import io.bowstring.vector.Layout;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a batch. If {@code wrapped}, they travel as the fields of one struct column.
 * {@code fields} are their Arrow fields, or empty for a batch that stays in the JVM.
 */
public record BatchFormat(Layout columns, List<Field> fields, boolean wrapped) {
  /** For batches that Python reads under {@code schema}. */
  public static BatchFormat flat(StructType columns, Schema schema) {
    return new BatchFormat(Layout.of(columns), schema.getFields(), false);
  }

  /** For batches that Python reads under {@code schema}, whose one field holds the columns. */
  public static BatchFormat wrapped(StructType columns, Schema schema) {
    return new BatchFormat(Layout.of(columns), schema.getFields().get(0).getChildren(), true);
  }

  /** For batches that are only read back through views, so hold no converted type. */
  public static BatchFormat internal(Layout columns) {
    return new BatchFormat(columns, List.of(), false);
  }
}
