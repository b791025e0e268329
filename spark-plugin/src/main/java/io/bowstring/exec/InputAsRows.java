package io.bowstring.exec;

import io.bowstring.input.Input;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.AbstractIterator;

/** A partition's rows, behind which Bowstring's next node finds a cheaper form of them. */
final class InputAsRows extends AbstractIterator<InternalRow> {
  private final Input input;

  InputAsRows(Input input) {
    this.input = input;
  }

  Input input() {
    return input;
  }

  @Override
  public boolean hasNext() {
    return input.rows().hasNext();
  }

  @Override
  public InternalRow next() {
    return input.rows().next();
  }
}
