package io.bowstring.shim.spark40;

import io.bowstring.shim.Scans;
import org.apache.spark.sql.execution.FileSourceScanExec;

/** Scans of plain files. */
public final class Scans40 implements Scans {
  @Override
  public boolean readsArchives(FileSourceScanExec scan) {
    return false;
  }
}
