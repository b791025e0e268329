package io.bowstring.vector;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Reaches the Arrow vectors inside Comet's by name, since Comet shades its copy of Arrow. */
final class CometVectors {
  private static final Set<String> PLAIN_CLASSES =
      Set.of(
          "org.apache.comet.vector.CometPlainVector",
          "org.apache.comet.vector.CometListVector",
          "org.apache.comet.vector.CometMapVector",
          "org.apache.comet.vector.CometStructVector");

  private CometVectors() {}

  static boolean isPlainArrow(ColumnVector vector) {
    return PLAIN_CLASSES.contains(vector.getClass().getName());
  }

  static Object arrowVector(ColumnVector vector) {
    return call(vector, "getValueVector");
  }

  static Object shadedField(Object arrowVector) {
    return call(arrowVector, "getField");
  }

  static Field unshade(Object field) {
    Class<?> fieldClass = field.getClass();
    try {
      Class<?> schemaClass =
          fieldClass.getClassLoader().loadClass(fieldClass.getPackageName() + ".Schema");
      Object schema = ConstructorUtils.invokeConstructor(schemaClass, List.of(field));
      byte[] message = (byte[]) call(schema, "serializeAsMessage");
      return Schema.deserializeMessage(ByteBuffer.wrap(message)).getFields().get(0);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read the type of a Comet vector", e);
    }
  }

  static ArrowData describe(Object arrowVector, Field field) {
    List<Region> buffers = new ArrayList<>();
    for (Object buffer : (List<?>) call(arrowVector, "getFieldBuffers")) {
      buffers.add(
          new Region((Long) call(buffer, "memoryAddress"), (Long) call(buffer, "capacity")));
    }
    List<ArrowData> children = new ArrayList<>();
    for (Object child : (List<?>) call(arrowVector, "getChildrenFromFields")) {
      children.add(describe(child, field.getChildren().get(children.size())));
    }
    return new ArrowData(
        (Integer) call(arrowVector, "getValueCount"),
        (Integer) call(arrowVector, "getNullCount"),
        ArrowData.offsetWidth(field.getType()),
        buffers,
        children);
  }

  private static Object call(Object target, String method) {
    try {
      return target.getClass().getMethod(method).invoke(target);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot call " + method + " on " + target.getClass().getName(), e);
    }
  }
}
