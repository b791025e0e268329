package io.bowstring.pickle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ResultReaderTest {
  private static final StructType SCHEMA =
      StructType.fromDDL("a long, b struct<c string, d array<double>>, e decimal(5, 2)");

  /** What Python writes for [(2**40, ("é", [1.5]), None), (-1, None, None)]. */
  private static final byte[] PICKLE =
      HexFormat.of()
          .parseHex(
              "8005952c000000000000005d94288a060000000000018c02c3a9945d9447"
                  + "3ff80000000000006186944e87944affffffff4e4e8794652e");

  @Test
  void readsTuplesOfNestedValues() {
    ColumnarBatch batch = new ResultReader(SCHEMA).read(PICKLE).orElseThrow();
    assertThat(batch.numRows()).isEqualTo(2);
    assertThat(batch.column(0).getLongs(0, 2)).containsExactly(1L << 40, -1);
    assertThat(batch.column(1).getStruct(0).getString(0)).isEqualTo("é");
    assertThat(batch.column(1).getStruct(0).getArray(1).toDoubleArray()).containsExactly(1.5);
    assertThat(batch.column(1).isNullAt(1)).isTrue();
    assertThat(batch.column(2).numNulls()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"-1.5, -1.50", "0, 0.00", "999.99, 999.99", "1000,", "0.125,", "1E+1,", "NaN,"})
  void readsOnlyDecimalsThatFitAsTheyAre(String text, String expected) {
    String pickle = "\200\002cdecimal\nDecimal\nq\0000(h\000V" + text + "\n\205Rl.";
    assertThat(
            new ResultReader(StructType.fromDDL("a decimal(5, 2)"))
                .read(pickle.getBytes(StandardCharsets.ISO_8859_1))
                .map(batch -> batch.column(0).getDecimal(0, 5, 2).toString()))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Property(seed = "1", tries = 2000)
  void aDamagedPickleLeavesTheReaderWorking(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] damaged = Arrays.copyOf(PICKLE, PICKLE.length - random.nextInt(2));
    damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
    ResultReader reader = new ResultReader(SCHEMA);
    reader.read(damaged).ifPresent(batch -> assertThat(batch.numRows()).isBetween(0, 2));
    assertThat(reader.read(PICKLE).orElseThrow().column(0).getLong(1)).isEqualTo(-1);
  }
}
