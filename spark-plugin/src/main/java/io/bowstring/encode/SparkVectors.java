package io.bowstring.encode;

import io.bowstring.vector.Layout;
import java.lang.reflect.Field;
import java.util.Objects;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.execution.vectorized.Dictionary;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;

/** Finds the storage behind Spark's own vectors, which offer no public access to it in bulk. */
final class SparkVectors {
  private static final Field DICTIONARY = field(WritableColumnVector.class, "dictionary");
  private static final Field HEAP_NULLS = heapField("nulls");
  private static final Field HEAP_OFFSETS = heapField("arrayOffsets");
  private static final Field HEAP_LENGTHS = heapField("arrayLengths");
  private static final Field HEAP_BYTES = heapField("byteData");
  private static final Field HEAP_SHORTS = heapField("shortData");
  private static final Field HEAP_INTS = heapField("intData");
  private static final Field HEAP_LONGS = heapField("longData");
  private static final Field HEAP_FLOATS = heapField("floatData");
  private static final Field HEAP_DOUBLES = heapField("doubleData");
  private static final Field NULLS = field(OffHeapColumnVector.class, "nulls");
  private static final Field OFFSETS = field(OffHeapColumnVector.class, "offsetData");
  private static final Field LENGTHS = field(OffHeapColumnVector.class, "lengthData");

  private SparkVectors() {}

  static Field field(Class<?> owner, String name) {
    return FieldUtils.getDeclaredField(owner, name, /* forceAccess= */ true);
  }

  private static Field heapField(String name) {
    return field(OnHeapColumnVector.class, name);
  }

  static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot read " + field, e);
    }
  }

  /** Whether the methods below apply. Both classes are final, so nothing reinterprets them. */
  static boolean isStock(ColumnVector vector) {
    return vector instanceof OnHeapColumnVector || vector instanceof OffHeapColumnVector;
  }

  /** Whether it is a stock vector that holds its values themselves, not dictionary ids. */
  static boolean isPlain(ColumnVector vector) {
    return isStock(vector) && !((WritableColumnVector) vector).hasDictionary();
  }

  static Dictionary dictionary(ColumnVector vector) {
    return (Dictionary) read(DICTIONARY, vector);
  }

  /** One byte per row, 1 for null. */
  static Memory nulls(ColumnVector vector) {
    return storage(vector, HEAP_NULLS, NULLS, Platform.BYTE_ARRAY_OFFSET);
  }

  static Memory offsets(ColumnVector vector) {
    return storage(vector, HEAP_OFFSETS, OFFSETS, Platform.INT_ARRAY_OFFSET);
  }

  static Memory lengths(ColumnVector vector) {
    return storage(vector, HEAP_LENGTHS, LENGTHS, Platform.INT_ARRAY_OFFSET);
  }

  /** The values, or null if the vector does not store them as {@code kind}. */
  static Memory values(ColumnVector vector, Layout.Kind kind) {
    if (vector instanceof OffHeapColumnVector offHeap) {
      return Memory.at(offHeap.valuesNativeAddress());
    }
    Memory values =
        switch (kind) {
          case BOOLEAN, BYTE -> new Memory(read(HEAP_BYTES, vector), Platform.BYTE_ARRAY_OFFSET);
          case SHORT -> new Memory(read(HEAP_SHORTS, vector), Platform.SHORT_ARRAY_OFFSET);
          case INT -> new Memory(read(HEAP_INTS, vector), Platform.INT_ARRAY_OFFSET);
          case LONG -> new Memory(read(HEAP_LONGS, vector), Platform.LONG_ARRAY_OFFSET);
          case FLOAT -> new Memory(read(HEAP_FLOATS, vector), Platform.FLOAT_ARRAY_OFFSET);
          case DOUBLE -> new Memory(read(HEAP_DOUBLES, vector), Platform.DOUBLE_ARRAY_OFFSET);
          default -> throw new IllegalArgumentException(kind + " is not primitive");
        };
    return values.base() == null ? null : values;
  }

  private static Memory storage(ColumnVector vector, Field onHeap, Field offHeap, int arrayOffset) {
    return vector instanceof OnHeapColumnVector
        ? new Memory(Objects.requireNonNull(read(onHeap, vector)), arrayOffset)
        : Memory.at((Long) read(offHeap, vector));
  }
}
