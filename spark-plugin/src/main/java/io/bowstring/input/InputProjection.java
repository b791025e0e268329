package io.bowstring.input;

import io.bowstring.catalyst.Attributes;
import io.bowstring.catalyst.Iterators;
import io.bowstring.encode.BatchEncoder;
import io.bowstring.runner.OperatorContext;
import io.bowstring.vector.Selection;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** The values of each input row that go to Python: plain columns, or expressions over them. */
public final class InputProjection {
  private final List<? extends Expression> values;
  private final List<Attribute> input;

  /** Null unless every value is a column. */
  private final int[] ordinals;

  private UnsafeProjection ofRows;
  private Function<InternalRow, UnsafeRow> ofBatchRows;

  public InputProjection(List<? extends Expression> values, List<Attribute> input) {
    this.values = values;
    this.input = input;
    ordinals = Attributes.ordinals(values, input).orElse(null);
  }

  /** Every column by position, which also tells apart columns that are the same attribute. */
  public static InputProjection all(List<Attribute> input) {
    List<Attribute> distinct = input.stream().map(Attribute::newInstance).toList();
    return new InputProjection(distinct, distinct);
  }

  StructType input() {
    return Attributes.schema(input);
  }

  public boolean isPlainColumns() {
    return ordinals != null;
  }

  public InputCursor cursor(OperatorContext context, Input source, InputListener listener) {
    return source instanceof Input.Columns columns
        ? new ColumnarCursor(context, columns.batches(), this, listener)
        : new RowCursor(source.rows(), this, listener);
  }

  /** All columns of {@code source}, which has those of {@code input}. */
  public static InputCursor cursorOverAll(
      OperatorContext context, Input source, List<Attribute> input) {
    return source instanceof Input.Generated generated
        ? new GeneratedCursor(generated)
        : all(input).cursor(context, source, InputListener.NONE);
  }

  public InputCursor cursor(Iterator<InternalRow> rows, InputListener listener) {
    return new RowCursor(rows, this, listener);
  }

  /**
   * Rows that hold the values at {@link #ordinalsInRows}. Each is valid until the next is asked
   * for.
   */
  public Iterator<InternalRow> rows(OperatorContext context, Input source, InputListener listener) {
    if (source instanceof Input.Columns columns) {
      Iterator<InternalRow> rows =
          new ColumnarCursor(context, columns.batches(), this, listener).rows();
      return ordinals != null ? rows : Iterators.map(rows, ofBatchRows());
    }
    return Iterators.map(
        source.rows(),
        row -> {
          listener.add(row);
          return evaluate(row);
        });
  }

  public int[] ordinalsInRows() {
    return ordinals != null ? ordinals : IntStream.range(0, values.size()).toArray();
  }

  void append(InternalRow row, BatchEncoder batch) {
    batch.append(evaluate(row), ordinals);
  }

  private InternalRow evaluate(InternalRow row) {
    if (ordinals != null) {
      return row;
    }
    if (ofRows == null) {
      ofRows = Attributes.projection(values, input);
    }
    return ofRows.apply(row);
  }

  /**
   * Appends up to {@code count} rows of {@code source}, whose vectors {@code columns} stand for.
   */
  int append(
      ColumnarBatch source, ColumnVector[] columns, int from, int count, BatchEncoder batch) {
    if (ordinals != null) {
      ColumnVector[] selected = new ColumnVector[ordinals.length];
      Arrays.setAll(selected, i -> columns[ordinals[i]]);
      return batch.append(selected, from, count);
    }
    return appendEach(row -> source.getRow(from + row), count, batch);
  }

  /** Appends the rows until the batch is full, and returns how many it took. */
  public int append(Selection rows, BatchEncoder batch) {
    return ordinals != null
        ? batch.append(rows, ordinals)
        : appendEach(rows::row, rows.count(), batch);
  }

  private int appendEach(IntFunction<InternalRow> batchRows, int count, BatchEncoder batch) {
    int taken = 0;
    for (; taken < count && !batch.isFull(); taken++) {
      batch.append(ofBatchRows().apply(batchRows.apply(taken)), null);
    }
    return taken;
  }

  /** From a row of a batch to its values, which are valid until the next are made. */
  public Function<InternalRow, UnsafeRow> ofBatchRows() {
    if (ofBatchRows == null) {
      ofBatchRows = ordinals != null ? Attributes.projection(values, input)::apply : throughACopy();
    }
    return ofBatchRows;
  }

  /** Some expressions cannot read a batch's row, so they get a copy of the columns they use. */
  private Function<InternalRow, UnsafeRow> throughACopy() {
    List<Attribute> used =
        input.stream()
            .filter(
                column -> values.stream().anyMatch(value -> value.references().contains(column)))
            .toList();
    UnsafeProjection copy = Attributes.projection(used, input);
    UnsafeProjection evaluate = Attributes.projection(values, used);
    return row -> evaluate.apply(copy.apply(row));
  }
}
