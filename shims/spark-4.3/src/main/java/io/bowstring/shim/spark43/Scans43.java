package io.bowstring.shim.spark43;

import io.bowstring.shim.Scans;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.execution.FileSourceScanExec;

/** Scans that may read the files within archives. */
public final class Scans43 implements Scans {
  @Override
  public boolean readsArchives(FileSourceScanExec scan) {
    return new FileSourceOptions(scan.relation().options()).archiveFormatEnabled();
  }
}
