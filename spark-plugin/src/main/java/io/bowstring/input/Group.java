package io.bowstring.input;

import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** The rows of one key. They must be read to their end before the next group is asked for. */
public interface Group {
  InternalRow key();

  /** Unsafe rows, each valid until the next is asked for. */
  Iterator<InternalRow> rows();

  default InputCursor cursor(InputProjection values, InputListener listener) {
    return values.cursor(rows(), listener);
  }
}
