package io.bowstring.exec;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.FutureAction;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.JobWaiter;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.runtime.BoxedUnit;

/**
 * Reports a map stage's partitions at the size that they would have had as rows. Otherwise adaptive
 * execution would merge more of them, and fewer Python workers would share the work.
 */
final class StatisticsAsRows {
  private StatisticsAsRows() {}

  /** Starts the stage as a job that adaptive execution can cancel. */
  static FutureAction<MapOutputStatistics> submit(
      SparkContext context, ShuffleDependency<?, ?, ?> shuffle, SQLMetric bytesSaved) {
    context.assertNotStopped();
    AtomicReference<MapOutputStatistics> written = new AtomicReference<>();
    JobWaiter<MapOutputStatistics> job =
        context
            .dagScheduler()
            .submitMapStage(
                shuffle,
                statistics -> {
                  written.set(statistics);
                  return BoxedUnit.UNIT;
                },
                context.getCallSite(),
                context.getLocalProperties());
    return new SimpleFutureAction<>(job, () -> enlarged(written.get(), bytesSaved.value()));
  }

  private static MapOutputStatistics enlarged(MapOutputStatistics written, long saved) {
    long[] bytes = written.bytesByPartitionId().clone();
    double factor = 1 + (double) Math.max(0, saved) / Math.max(1, Arrays.stream(bytes).sum());
    Arrays.setAll(bytes, partition -> (long) (bytes[partition] * factor));
    return new MapOutputStatistics(written.shuffleId(), bytes);
  }
}
