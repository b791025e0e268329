package io.bowstring.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpareArraysTest {
  private final SpareArrays spares = new SpareArrays();

  @Test
  void anArrayServesOneLaterRequestOfAboutItsSize() {
    byte[] first = spares.take(100_000);
    spares.giveBack(first);
    assertThat(spares.take(101_000)).isSameAs(first);
    assertThat(spares.take(101_000)).isNotSameAs(first);
  }

  @Test
  void aNewArrayDisplacesOneThatDoesNotFit() {
    for (int size : new int[] {1_000, 1_000_000}) {
      byte[] first = spares.take(100_000);
      spares.giveBack(first);
      assertThat(spares.take(size)).isNotSameAs(first);
      assertThat(spares.take(100_000)).isNotSameAs(first);
    }
  }
}
