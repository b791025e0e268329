package io.bowstring.operator;

import io.bowstring.shim.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.GroupedIterator;
import org.apache.spark.sql.execution.python.PandasGroupUtils;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** One sorted child of a grouped or cogrouped map, and the columns by which it is grouped. */
public record GroupedSide(List<Attribute> input, List<Attribute> keys) implements Serializable {
  /** The columns that are sent, and where Python finds the keys and the data among them. */
  private Tuple2<Seq<Attribute>, int[]> resolve() {
    return PandasGroupUtils.resolveArgOffsets(Scala.seq(input), Scala.seq(keys));
  }

  int[] offsets() {
    return resolve()._2();
  }

  StructType schema() {
    return Attributes.schema(Scala.list(resolve()._1()));
  }

  Selection selection() {
    return new Selection(Scala.list(resolve()._1()), input);
  }

  scala.collection.Iterator<Tuple2<InternalRow, scala.collection.Iterator<InternalRow>>> groups(
      Input rows) {
    return GroupedIterator.apply(rows.rows(), Scala.seq(keys), Scala.seq(input));
  }
}
