package io.bowstring.shim;

import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Spark's exchange, whose constructor differs between minors. */
public interface Exchanges {
  /** Whether the exchange ends its stage, as all do outside real-time streams. */
  boolean isBlocking(ShuffleExchangeExec exchange);

  /** A {@link RoutedExchange} that is equal to {@code exchange}. */
  ShuffleExchangeExec routed(ShuffleExchangeExec exchange, ExchangeRoute route);
}
