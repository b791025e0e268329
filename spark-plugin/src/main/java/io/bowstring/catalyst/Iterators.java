package io.bowstring.catalyst;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Lazy views of iterators. None looks ahead, since advancing ends the life of a row or batch. */
public final class Iterators {
  private Iterators() {}

  public static <A, B> Iterator<B> map(
      Iterator<A> source, Function<? super A, ? extends B> function) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return source.hasNext();
      }

      @Override
      public B next() {
        return function.apply(source.next());
      }
    };
  }

  public static <A, B> Iterator<B> flatMap(
      Iterator<A> source, Function<? super A, Iterator<B>> function) {
    return new Iterator<>() {
      private Iterator<B> current = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!current.hasNext()) {
          if (!source.hasNext()) {
            return false;
          }
          current = function.apply(source.next());
        }
        return true;
      }

      @Override
      public B next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return current.next();
      }
    };
  }

  /** Calls {@code next} for each element, for as long as {@code hasNext} holds. */
  public static <T> Iterator<T> generate(BooleanSupplier hasNext, Supplier<T> next) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return hasNext.getAsBoolean();
      }

      @Override
      public T next() {
        return next.get();
      }
    };
  }

  public static <T> Iterator<T> prepend(T first, Iterator<T> rest) {
    return concat(List.of(first).iterator(), rest);
  }

  public static <T> Iterator<T> concat(Iterator<T> first, Iterator<T> rest) {
    return flatMap(List.of(first, rest).iterator(), Function.identity());
  }

  public static Iterator<InternalRow> rowsOf(Iterator<ColumnarBatch> batches) {
    return flatMap(batches, ColumnarBatch::rowIterator);
  }

  public static Iterator<Integer> upTo(int end) {
    int[] next = {0};
    return generate(() -> next[0] < end, () -> next[0]++);
  }
}
