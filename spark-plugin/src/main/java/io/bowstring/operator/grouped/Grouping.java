package io.bowstring.operator.grouped;

import io.bowstring.input.Group;
import io.bowstring.input.Input;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** Cuts one partition into groups, in the order in which Spark's operator would see them. */
public interface Grouping extends Serializable {
  /** For input that Spark has sorted. */
  Iterator<Group> cut(Iterator<InternalRow> rows);

  default Iterator<Group> groupsOf(Input input) {
    return input instanceof Input.Groups hashed ? hashed.groups() : cut(input.rows());
  }
}
