package io.bowstring.shim;

import org.apache.spark.sql.execution.FileSourceScanExec;

/** Spark's file scans, which have read archives since 4.3. */
public interface Scans {
  boolean readsArchives(FileSourceScanExec scan);
}
