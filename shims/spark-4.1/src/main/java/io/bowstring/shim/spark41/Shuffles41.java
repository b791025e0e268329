package io.bowstring.shim.spark41;

import io.bowstring.catalyst.Scala;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** A shuffle whose mismatched checksum can retry a whole stage. */
public final class Shuffles41 extends ChecksummedShuffles41 {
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
        checksums(parts, conf),
        conf.shuffleChecksumMismatchFullRetryEnabled(),
        Scala.tag(int.class),
        Scala.tag(InternalRow.class),
        Scala.tag(InternalRow.class));
  }
}
