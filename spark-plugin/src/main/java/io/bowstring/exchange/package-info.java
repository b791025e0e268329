/**
 * Splits batches into the column chunks that travel through Spark's shuffle, and reads them back.
 * Depends on {@code input} and {@code retention}, and knows nothing of plans or Python.
 */
package io.bowstring.exchange;
