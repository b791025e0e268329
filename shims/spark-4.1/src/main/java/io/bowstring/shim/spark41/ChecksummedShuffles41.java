package io.bowstring.shim.spark41;

import io.bowstring.shim.RowChecksum;
import io.bowstring.shim.Shuffles;
import java.util.Arrays;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.internal.SQLConf;

/** A shuffle whose checksum is that of the rows, however they were cut into chunks. */
public abstract class ChecksummedShuffles41 implements Shuffles {
  private static final class Given extends RowBasedChecksum {
    private static final long serialVersionUID = 1L;

    private final RowChecksum checksum;

    Given(RowChecksum checksum) {
      this.checksum = checksum;
    }

    @Override
    public long calculateRowChecksum(Object key, Object value) {
      return 0;
    }

    @Override
    public long getValue() {
      return checksum.value();
    }
  }

  @Override
  public final boolean wantsChecksum(SQLConf conf) {
    return conf.shuffleOrderIndependentChecksumEnabled()
        || conf.shuffleChecksumMismatchFullRetryEnabled();
  }

  /** Spark wants one for each partition, but keeps only their hash. So one holds all. */
  protected final RowBasedChecksum[] checksums(Parts parts, SQLConf conf) {
    if (!wantsChecksum(conf)) {
      return new RowBasedChecksum[0];
    }
    RowBasedChecksum[] checksums = new RowBasedChecksum[parts.partitioner().numPartitions()];
    Arrays.fill(checksums, new Given(new RowChecksum()));
    checksums[0] = new Given(parts.checksum());
    return checksums;
  }
}
