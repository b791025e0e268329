package io.bowstring.catalyst;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Copies and compares rows as Spark's operators do. */
public final class Projections {
  private Projections() {}

  /** Unlike the projection that Spark makes from a schema, this one trusts its nullability. */
  public static UnsafeProjection toUnsafe(StructType schema) {
    List<Expression> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      columns.add(new BoundReference(columns.size(), field.dataType(), field.nullable()));
    }
    return UnsafeProjection.create(CollectionConverters.asScala(columns).toList());
  }

  /** For rows that may never be needed, since generating the code takes a while. */
  public static Supplier<UnsafeProjection> lazilyToUnsafe(StructType schema) {
    UnsafeProjection[] made = new UnsafeProjection[1];
    return () -> {
      if (made[0] == null) {
        made[0] = toUnsafe(schema);
      }
      return made[0];
    };
  }

  /** The order of rows with such fields, nulls first. */
  public static Comparator<InternalRow> ascending(List<DataType> fields) {
    return RowOrdering.createNaturalAscendingOrdering(Scala.seq(fields));
  }
}
