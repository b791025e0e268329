package io.bowstring.shim.spark43

import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.exchange.{ShuffleExchangeExec, ShuffleOrigin}

import io.bowstring.shim.{ExchangeRoute, Exchanges}
import io.bowstring.shim.spark40.Routing40

/** An exchange that may be pipelined. */
final class Exchanges43 extends Exchanges {
  override def isBlocking(exchange: ShuffleExchangeExec): Boolean = !exchange.pipelined

  override def routed(exchange: ShuffleExchangeExec, route: ExchangeRoute): ShuffleExchangeExec =
    new RoutedExchange43(
      exchange.outputPartitioning,
      exchange.child,
      exchange.shuffleOrigin,
      exchange.advisoryPartitionSize,
      exchange.pipelined,
      route)
}

/** Spark copies it through its constructor. */
final class RoutedExchange43(
    partitioning: Partitioning,
    input: SparkPlan,
    origin: ShuffleOrigin,
    advisorySize: Option[Long],
    isPipelined: Boolean,
    val route: ExchangeRoute)
    extends ShuffleExchangeExec(partitioning, input, origin, advisorySize, isPipelined)
    with Routing40
