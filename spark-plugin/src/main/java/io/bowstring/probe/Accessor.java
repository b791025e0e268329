package io.bowstring.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Reaches a member that its class does not offer to others. */
public final class Accessor {
  private interface Reader {
    Object read(Object owner) throws ReflectiveOperationException;
  }

  private final Reader reader;

  /** Null for a method. */
  private final Field field;

  private Accessor(Reader reader, Field field) {
    this.reader = reader;
    this.field = field;
  }

  static Accessor field(Class<?> owner, String name, Class<?> type) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    if (field.getType() != type) {
      throw new NoSuchFieldException(field + " is not of " + type);
    }
    field.setAccessible(true);
    return new Accessor(field::get, field);
  }

  static Class<?> nested(Class<?> owner, String name) throws ClassNotFoundException {
    return Class.forName(owner.getName() + "$" + name, false, owner.getClassLoader());
  }

  public static Accessor method(Class<?> owner, String name) throws NoSuchMethodException {
    Method method = owner.getMethod(name);
    return new Accessor(target -> method.invoke(target), null);
  }

  public void set(Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot set " + field, e);
    }
  }

  public Object get(Object owner) {
    try {
      return reader.read(owner);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read a member of " + owner.getClass().getName(), e);
    }
  }
}
