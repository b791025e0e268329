package io.bowstring.shim.spark40

import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.exchange.{ShuffleExchangeExec, ShuffleOrigin}

import io.bowstring.shim.{ExchangeRoute, Exchanges}

/** An exchange that always ends its stage. */
final class Exchanges40 extends Exchanges {
  override def isBlocking(exchange: ShuffleExchangeExec): Boolean = true

  override def routed(exchange: ShuffleExchangeExec, route: ExchangeRoute): ShuffleExchangeExec =
    new RoutedExchange40(
      exchange.outputPartitioning,
      exchange.child,
      exchange.shuffleOrigin,
      exchange.advisoryPartitionSize,
      route)
}

/** Spark copies it through its constructor. */
final class RoutedExchange40(
    partitioning: Partitioning,
    input: SparkPlan,
    origin: ShuffleOrigin,
    advisorySize: Option[Long],
    val route: ExchangeRoute)
    extends ShuffleExchangeExec(partitioning, input, origin, advisorySize)
    with Routing40
