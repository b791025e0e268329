/**
 * Puts rows into the groups and the order that Spark's sort would, by hashing their keys, and
 * spills them. Depends on {@code input} and {@code retention}, and knows nothing of plans or
 * Python.
 */
package io.bowstring.grouping;
