/**
 * Carries columns past Spark's filters, projections and joins, which see only each row's number.
 * Depends on {@code retention}, and knows nothing of plans or Python.
 */
package io.bowstring.carry;
