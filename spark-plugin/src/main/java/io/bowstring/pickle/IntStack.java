package io.bowstring.pickle;

import java.util.Arrays;
import java.util.Objects;

/** A stack of numbers that throws {@link IndexOutOfBoundsException} beyond either end. */
final class IntStack {
  private int[] items = new int[256];
  private int size;

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  void push(int item) {
    if (size == items.length) {
      items = Arrays.copyOf(items, 2 * size);
    }
    items[size++] = item;
  }

  int get(int index) {
    return items[Objects.checkIndex(index, size)];
  }

  int peek() {
    return items[size - 1];
  }

  int pop() {
    int item = peek();
    size--;
    return item;
  }

  /** Moves the items from {@code first} on to the top of {@code target}. */
  void moveTo(IntStack target, int first) {
    Objects.checkFromToIndex(first, size, size);
    for (int i = first; i < size; i++) {
      target.push(items[i]);
    }
    size = first;
  }
}
