package io.bowstring.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

final class FreeListTest {
  private static final int SIZE = 256;

  @Property(seed = "1", tries = 100)
  void handsOutTheLowestRangeThatIsFree(@ForAll long seed) {
    Random random = new Random(seed);
    FreeList space = new FreeList(0, SIZE);
    BitSet used = new BitSet();
    List<int[]> taken = new ArrayList<>();
    for (int step = 0; step < 200; step++) {
      int length = 1 + random.nextInt(40);
      if (taken.isEmpty() || random.nextInt(5) < 3) {
        int start = lowestFree(used, length);
        assertThat(space.allocate(length)).isEqualTo(start);
        if (start >= 0) {
          assertThat(space.take(start, 1)).isFalse();
          used.set(start, start + length);
          taken.add(new int[] {start, length});
        }
      } else {
        int[] range = taken.remove(random.nextInt(taken.size()));
        space.free(range[0], range[1]);
        used.clear(range[0], range[0] + range[1]);
      }
    }
  }

  private static int lowestFree(BitSet used, int length) {
    for (int start = 0; start + length <= SIZE; start++) {
      if (used.get(start, start + length).isEmpty()) {
        return start;
      }
    }
    return -1;
  }
}
