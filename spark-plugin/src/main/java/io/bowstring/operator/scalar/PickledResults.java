package io.bowstring.operator.scalar;

import io.bowstring.catalyst.Iterators;
import io.bowstring.catalyst.PythonValues;
import io.bowstring.pickle.ObjectReader;
import io.bowstring.pickle.ResultReader;
import io.bowstring.runner.OperatorContext;
import io.bowstring.runner.PickledResultDecoder;
import io.bowstring.runner.ResultDecoder;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** One task's results of plain functions, as rows or as columns. Its task closes it. */
final class PickledResults {
  /** One pickled list: in vectors, or else as the objects that Spark has yet to convert. */
  record Batch(ColumnarBatch columns, List<?> objects) {
    int size() {
      return columns == null ? objects.size() : columns.numRows();
    }
  }

  private final OperatorContext context;
  private final StructType schema;
  private final ObjectReader objects = new ObjectReader();
  private final Optional<ResultReader> vectors;
  private final Function<Object, InternalRow> convert;
  private ResultColumns converted;

  PickledResults(OperatorContext context, StructType schema) {
    this.context = context;
    this.schema = schema;
    vectors = ResultReader.reads(schema) ? Optional.of(new ResultReader(schema)) : Optional.empty();
    convert = converterTo(schema);
  }

  /** Python sends a tuple for each row, or the bare result of a single function. */
  private static Function<Object, InternalRow> converterTo(StructType schema) {
    if (schema.length() > 1) {
      return PythonValues.converterTo(schema).andThen(InternalRow.class::cast);
    }
    UnaryOperator<Object> convert = PythonValues.converterTo(schema.fields()[0].dataType());
    GenericInternalRow row = new GenericInternalRow(1);
    return value -> {
      row.update(0, convert.apply(value));
      return row;
    };
  }

  ResultDecoder<Batch> decoder() {
    return new PickledResultDecoder<>(this::read, Batch::size);
  }

  private Batch read(byte[] pickle) {
    return vectors
        .flatMap(reader -> reader.read(pickle))
        .map(columns -> new Batch(columns, null))
        .orElseGet(() -> new Batch(null, objects.read(pickle)));
  }

  Iterator<InternalRow> rowsOf(Batch batch) {
    return batch.columns() == null
        ? Iterators.map(batch.objects().iterator(), convert)
        : batch.columns().rowIterator();
  }

  Iterator<ColumnarBatch> columnsOf(Batch batch) {
    if (batch.columns() != null) {
      return List.of(batch.columns()).iterator();
    }
    if (converted == null) {
      converted = new ResultColumns(context, schema, convert);
    }
    return converted.of(batch.objects());
  }
}
