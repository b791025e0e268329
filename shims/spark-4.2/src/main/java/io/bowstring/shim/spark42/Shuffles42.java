package io.bowstring.shim.spark42;

import io.bowstring.catalyst.Scala;
import io.bowstring.shim.spark41.ChecksummedShuffles41;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/** A shuffle whose mismatched checksum can roll back a whole query. */
public final class Shuffles42 extends ChecksummedShuffles41 {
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
        conf.shuffleChecksumMismatchQueryLevelRollbackEnabled(),
        Scala.tag(int.class),
        Scala.tag(InternalRow.class),
        Scala.tag(InternalRow.class));
  }
}
