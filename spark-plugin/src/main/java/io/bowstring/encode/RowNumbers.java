package io.bowstring.encode;

import java.util.Arrays;

/** Rows of a vector. With {@code haveLongRuns}, most follow one another. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RowNumbers(int[] numbers, boolean haveLongRuns) {
  /** From this length on, one copy for a run costs less than one for each of its values. */
  private static final int LONG_RUN = 32;

  static RowNumbers of(int[] numbers) {
    int breaks = 0;
    for (int i = 1; i < numbers.length; i++) {
      breaks += numbers[i] == numbers[i - 1] + 1 ? 0 : 1;
    }
    return new RowNumbers(numbers, breaks < numbers.length / LONG_RUN);
  }

  int count() {
    return numbers.length;
  }

  int get(int index) {
    return numbers[index];
  }

  /** How many rows follow one another from this one on. */
  int runFrom(int index) {
    int end = index + 1;
    while (end < numbers.length && numbers[end] == numbers[end - 1] + 1) {
      end++;
    }
    return end - index;
  }

  RowNumbers shiftedBy(int rows) {
    return new RowNumbers(Arrays.stream(numbers).map(row -> row + rows).toArray(), haveLongRuns);
  }
}
