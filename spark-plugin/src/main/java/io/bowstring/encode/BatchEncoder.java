package io.bowstring.encode;

import io.bowstring.vector.ArraySource;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * Fills one Arrow batch at a time from rows or columns, and ends it at exactly the row at which
 * Spark would. Its private memory comes from the given allocator; its creator closes it.
 */
public final class BatchEncoder implements AutoCloseable {
  private interface Ranges {
    void append(int start, int rows);
  }

  private final BatchFormat format;
  private final BatchLimits limits;
  private final BufferSet buffers;
  private final List<ConvertingEncoder> converters = new ArrayList<>();
  private final StructEncoder root;
  private final ValueWriter valueWriter;
  private final List<Encoder> encoders = new ArrayList<>();
  private final int arrays;

  /** Whether the buffers' capacity says too little of the batch's size. */
  private boolean mustBeMeasured;

  public BatchEncoder(BatchFormat format, BatchLimits limits, BufferAllocator allocator) {
    this.format = format;
    this.limits = limits;
    buffers = new BufferSet(allocator);
    root = new StructEncoder(format.columns(), buffers, create(format.columns(), format.fields()));
    encoders.add(root);
    arrays = encoders.size();
    valueWriter = root.valueWriter();
  }

  private List<Encoder> create(Layout parent, List<Field> fields) {
    return IntStream.range(0, parent.children().size())
        .mapToObj(i -> create(parent.child(i), fields.isEmpty() ? null : fields.get(i)))
        .toList();
  }

  private Encoder create(Layout layout, Field field) {
    List<Encoder> children = create(layout, field == null ? List.of() : field.getChildren());

    mustBeMeasured |=
        layout.kind() == Layout.Kind.ARRAY
            || layout.kind() == Layout.Kind.MAP
            || layout.kind() == Layout.Kind.CONVERTED;
    Encoder encoder =
        switch (layout.kind()) {
          case NULL -> new NullEncoder(layout, buffers);
          case BOOLEAN -> new BooleanEncoder(layout, buffers);
          case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> new PrimitiveEncoder(layout, buffers);
          case DECIMAL -> new DecimalEncoder(layout, buffers);
          case STRING, BINARY ->
              new BytesEncoder(
                  layout,
                  buffers,
                  field == null ? Long.BYTES : ArrowData.offsetWidth(field.getType()));
          case ARRAY, MAP -> new ListEncoder(layout, buffers, children.get(0));
          case STRUCT, VARIANT -> new StructEncoder(layout, buffers, children);
          case CONVERTED -> {
            ConvertingEncoder converter = new ConvertingEncoder(layout, buffers, field);
            converters.add(converter);
            yield converter;
          }
        };
    encoders.add(encoder);
    return encoder;
  }

  public int rows() {
    return root.length;
  }

  /** The size that Spark's {@code ArrowWriter} would report. */
  public long sizeInBytes() {
    return format.wrapped() ? root.sizeInBytes() : root.contentBytes();
  }

  public boolean isFull() {
    return root.length >= limits.maxRows() || (mayBeAtByteLimit() && isAtByteLimit());
  }

  private boolean isAtByteLimit() {
    return root.length > 0 && sizeInBytes() >= limits.maxBytes();
  }

  /** A cheap bound, which spares most rows the walk over all columns. */
  private boolean mayBeAtByteLimit() {
    // Bitmaps are not in the buffers yet. There are at most two for each array.
    long bitmaps = arrays * (root.length / 4L + Long.BYTES);
    return mustBeMeasured || buffers.capacity() + bitmaps >= limits.maxBytes();
  }

  /** Appends the fields of {@code row} at {@code ordinals}. */
  public void append(InternalRow row, int[] ordinals) {
    root.appendFields(row, ordinals);
  }

  /** Appends to this batch, and to those after it. */
  public ValueWriter valueWriter() {
    return valueWriter;
  }

  /** Appends up to {@code count} rows, until the batch is full, and returns how many it took. */
  public int append(ColumnVector[] columns, int from, int count) {
    return append((start, rows) -> root.appendColumns(columns, from + start, rows), count);
  }

  /** The same for the columns at {@code ordinals} of selected rows, or for all if that is null. */
  public int append(Selection selection, int[] ordinals) {
    return append(
        (start, rows) -> {
          Selection slice = selection.slice(start, rows);
          root.appendColumns(i -> slice.column(ordinals == null ? i : ordinals[i]), rows);
        },
        selection.count());
  }

  /** The same for the rows that {@code count} of the {@code numbers} name, from {@code from} on. */
  public int gather(ColumnVector[] columns, int[] numbers, int from, int count) {
    return append(
        (start, rows) ->
            root.gatherColumns(
                i -> columns[i],
                RowNumbers.of(Arrays.copyOfRange(numbers, from + start, from + start + rows))),
        count);
  }

  /** Appends columns that cannot be cut, even past the limits. */
  public void appendWhole(IntFunction<ArraySource> columns, int rows) {
    root.appendColumns(columns, rows);
  }

  private int append(Ranges source, int count) {
    int taken = 0;
    int step = converters.isEmpty() ? count : 1;
    while (taken < count && !isFull()) {
      step = Math.min(step, Math.min(count - taken, limits.maxRows() - root.length));
      if (step == 1) {
        source.append(taken++, 1);
      } else if (appendBelowByteLimit(source, taken, step)) {
        taken += step;
      } else {
        step /= 2;
      }
    }
    return taken;
  }

  /** Appends the rows if the batch stays below its byte limit, and otherwise none of them. */
  private boolean appendBelowByteLimit(Ranges source, int from, int count) {
    encoders.forEach(Encoder::mark);
    buffers.limitGrowthTo(limits.maxBytes());
    try {
      source.append(from, count);
      if (!isAtByteLimit()) {
        return true;
      }
    } catch (BufferSet.LimitReached e) {
      // Taken back below, like any other append that goes too far.
    } finally {
      buffers.limitGrowthTo(Long.MAX_VALUE);
    }
    encoders.forEach(Encoder::rollBack);
    return false;
  }

  /** The room that the next batch will probably need, judging by the last one. */
  public long expectedBytes() {
    return buffers.expectedBytes();
  }

  /**
   * Builds the next batch within {@link #expectedBytes} at {@code address}. A buffer that outgrows
   * its share moves to private memory.
   */
  public void placeAt(long address) {
    buffers.placeAt(address);
  }

  /** The batch, as a struct of its columns. It is valid until {@link #reset}. */
  public ArrowData finish() {
    return root.finish();
  }

  public void reset() {
    encoders.forEach(Encoder::reset);
    buffers.reset();
  }

  /** Finishes a batch that was not placed, hands it to the caller, and starts the next. */
  public EncodedBatch takeBatch() {
    EncodedBatch batch = new EncodedBatch(finish(), buffers.takeMemory());
    reset();
    return batch;
  }

  @Override
  public void close() {
    converters.forEach(ConvertingEncoder::close);
    buffers.close();
  }
}
