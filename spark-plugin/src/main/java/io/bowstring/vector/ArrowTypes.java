package io.bowstring.vector;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.util.ArrowUtils;

/** Decides whether an Arrow field stores exactly what a layout expects. */
public final class ArrowTypes {
  private ArrowTypes() {}

  /** Whether fields can be viewed as the children of {@code parent}. Names do not matter. */
  public static boolean matchChildren(Layout parent, List<Field> fields) {
    return fields.size() == parent.children().size()
        && IntStream.range(0, fields.size()).allMatch(i -> match(parent.child(i), fields.get(i)));
  }

  public static boolean match(Layout layout, Field field) {
    return field.getDictionary() == null
        && matchType(layout, field.getType())
        && matchChildren(layout, field.getChildren());
  }

  private static boolean matchType(Layout layout, ArrowType type) {
    return switch (layout.kind()) {
      case ARRAY -> type instanceof ArrowType.List;
      case MAP -> type instanceof ArrowType.Map;
      case STRUCT, VARIANT -> type instanceof ArrowType.Struct;
      case STRING -> type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8;
      case BINARY -> type instanceof ArrowType.Binary || type instanceof ArrowType.LargeBinary;
      case CONVERTED -> false;
      default -> {
        // A zone only labels a timestamp.
        String zone = type instanceof ArrowType.Timestamp stamp ? stamp.getTimezone() : null;
        yield type.equals(ArrowUtils.toArrowType(layout.type(), zone == null ? "" : zone, false));
      }
    };
  }
}
