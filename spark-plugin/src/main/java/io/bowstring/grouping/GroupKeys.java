package io.bowstring.grouping;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Projections;
import io.bowstring.input.InputProjection;
import io.bowstring.vector.Layout;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/**
 * The keys of a sort that hashing can replace. With {@code sortsByRadix}, Spark would have used its
 * radix sort, in which nulls move other rows.
 */
public record GroupKeys(List<Expression> keys, List<Attribute> columns, boolean sortsByRadix)
    implements Serializable {
  /** Whether values of this type compare as equal exactly if their bytes are. */
  public static boolean areHashable(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).allMatch(field -> areHashable(field.dataType()));
    } else if (type instanceof ArrayType array) {
      return areHashable(array.elementType());
    } else if (type instanceof StringType string) {
      return string.isUTF8BinaryCollation();
    }
    return type instanceof IntegralType
        || type instanceof DecimalType
        || type instanceof AnsiIntervalType
        || List.of(
                DataTypes.NullType,
                DataTypes.BooleanType,
                DataTypes.BinaryType,
                DataTypes.DateType,
                DataTypes.TimestampType,
                DataTypes.TimestampNTZType)
            .contains(type);
  }

  Layout layout() {
    return Layout.of(Attributes.schema(columns));
  }

  /** From a row of a batch to its key, which is valid until the next is made. */
  Function<InternalRow, UnsafeRow> newProjection() {
    return new InputProjection(keys, columns).ofBatchRows();
  }

  Comparator<InternalRow> newOrdering() {
    return Projections.ascending(keys.stream().map(Expression::dataType).toList());
  }
}
