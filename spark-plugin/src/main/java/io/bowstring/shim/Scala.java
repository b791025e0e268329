package io.bowstring.shim;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Converts at the edge between Spark's Scala and our Java. */
public final class Scala {
  private Scala() {}

  public static <T> List<T> list(scala.collection.Seq<T> seq) {
    return List.copyOf(CollectionConverters.asJava(seq));
  }

  public static <T> Seq<T> seq(List<? extends T> list) {
    return CollectionConverters.asScala(Collections.<T>unmodifiableList(list)).toList();
  }

  public static <K, V> Map<K, V> javaMap(scala.collection.Map<K, V> map) {
    return new LinkedHashMap<>(CollectionConverters.asJava(map));
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> map) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(map));
  }

  public static <T> ClassTag<T> tag(Class<?> type) {
    return ClassTag.apply(type);
  }
}
