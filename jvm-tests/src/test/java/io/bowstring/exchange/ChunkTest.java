package io.bowstring.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.BatchLimits;
import io.bowstring.encode.EncodedRows;
import io.bowstring.ipc.RandomTable;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.PackedArrays;
import io.bowstring.vector.Segments;
import io.bowstring.vector.Selection;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

final class ChunkTest {
  @Property(seed = "1", tries = 300)
  void chunksGiveBackTheirRows(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTable table =
        new RandomTable(random, 1 + random.nextInt(random.nextInt(9) == 0 ? 70 : 4), 90);
    Layout layout = Layout.of(table.schema());
    long[] ids = new long[200];
    Arrays.setAll(ids, i -> Segments.id(random.nextInt(3), random.nextInt(30)));
    try (BufferAllocator allocator = new RootAllocator();
        ChunkWriter writer = new ChunkWriter(layout, allocator);
        BatchEncoder batch = EncodedRows.encoderFor(table.schema(), BatchLimits.NONE, allocator)) {
      Selection all = new Selection(EncodedRows.segmentsOf(table, 30, allocator), ids, 0, 200);
      Iterator<UnsafeRow> chunks =
          writer.write(List.of(all.slice(0, 1), all.slice(1, 70), all.after(71)));
      while (chunks.hasNext()) {
        UnsafeRow chunk = chunks.next();
        assertThat(ChunkFormat.isChunk(chunk)).isTrue();
        ChunkReader.append(chunk, layout, batch);
      }
      List<UnsafeRow> rows = EncodedRows.of(table);
      assertThat(rows).noneMatch(ChunkFormat::isChunk);
      assertThat(EncodedRows.of(table.schema(), batch.finish()))
          .isEqualTo(
              Arrays.stream(ids)
                  .mapToObj(id -> rows.get(30 * Segments.segmentOf(id) + Segments.rowOf(id)))
                  .toList());
    }
  }

  @Property(seed = "1", tries = 50)
  void aChunkThatIsCutShortIsRefused(@ForAll long seed) {
    RandomTable table = new RandomTable(new Random(seed), 3, 30);
    Layout layout = Layout.of(table.schema());
    try (BufferAllocator allocator = new RootAllocator();
        ChunkWriter writer = new ChunkWriter(layout, allocator);
        BatchEncoder batch = EncodedRows.encoderFor(table.schema(), BatchLimits.NONE, allocator)) {
      batch.append(EncodedRows.vectorsOf(table), 0, 30);
      Selection rows = Selection.whole(layout, PackedArrays.pack(batch.finish()));
      batch.reset();
      UnsafeRow chunk = writer.write(List.of(rows)).next();
      chunk.pointTo(chunk.getBytes(), chunk.getSizeInBytes() - Long.BYTES);
      assertThatThrownBy(() -> ChunkReader.append(chunk, layout, batch))
          .hasMessageContaining("is damaged");
    }
  }

  @Property(seed = "1", tries = 300)
  void sizesAndHashesAreThoseOfTheRowsHoweverTheyAreCut(@ForAll long seed) {
    RandomTable table = new RandomTable(new Random(seed), 4, 60);
    Layout layout = Layout.of(table.schema());
    ColumnVector[] vectors = EncodedRows.vectorsOf(table);
    try (BufferAllocator allocator = new RootAllocator();
        BatchEncoder encoder =
            EncodedRows.encoderFor(table.schema(), BatchLimits.NONE, allocator)) {
      long hashes = 0;
      for (int row = 0; row < 60; row++) {
        encoder.append(vectors, row, 1);
        hashes += RowHashes.sumOf(layout, ArrowView.batch(layout, encoder.finish()));
        encoder.reset();
      }
      encoder.append(vectors, 0, 60);
      ColumnarBatch batch = ArrowView.batch(layout, encoder.finish());
      assertThat(RowHashes.sumOf(layout, batch)).isEqualTo(hashes);
      assertThat(RowSizes.of(layout, batch))
          .isEqualTo(EncodedRows.of(table).stream().mapToLong(UnsafeRow::getSizeInBytes).sum());
    }
  }
}
