/**
 * The rule that puts Bowstring's nodes in a plan, those nodes, and the reasons for leaving one of
 * Spark's. Depends on {@code operator} and what it exposes, and knows nothing of bytes or sockets.
 */
package io.bowstring.plan;
