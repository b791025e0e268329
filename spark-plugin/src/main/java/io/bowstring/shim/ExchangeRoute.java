package io.bowstring.shim;

import java.io.Serializable;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** How a node moves its rows through Spark's shuffle. It asks once for all but its rows. */
public interface ExchangeRoute extends Serializable {
  /** The metrics of {@code node}, given an equal exchange of Spark's that never runs. */
  scala.collection.immutable.Map<String, SQLMetric> metrics(
      ShuffleExchangeExec node, ShuffleExchangeExec stock);

  ShuffleDependency<Object, InternalRow, InternalRow> dependency(ShuffleExchangeExec node);

  /** Runs the map stage. */
  scala.concurrent.Future<MapOutputStatistics> statistics(ShuffleExchangeExec node);

  RDD<InternalRow> rowsOf(ShuffleExchangeExec node, RDD<InternalRow> records);
}
