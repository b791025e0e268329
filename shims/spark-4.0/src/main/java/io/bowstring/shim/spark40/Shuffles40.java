package io.bowstring.shim.spark40;

import io.bowstring.catalyst.Scala;
import io.bowstring.shim.Shuffles;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** A shuffle without a checksum of its rows. */
public final class Shuffles40 implements Shuffles {
  @Override
  public boolean wantsChecksum(SQLConf conf) {
    return false;
  }

  @Override
  public ShuffleDependency<Object, InternalRow, InternalRow> dependency(Parts parts, SQLConf conf) {
    return new ShuffleDependency<>(
        parts.records(),
        parts.partitioner(),
        parts.serializer(),
        Option.empty(),
        Option.empty(),
        /* mapSideCombine= */ false,
        parts.writer(),
        Scala.tag(int.class),
        Scala.tag(InternalRow.class),
        Scala.tag(InternalRow.class));
  }
}
