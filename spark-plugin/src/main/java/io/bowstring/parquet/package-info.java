/**
 * Decodes Parquet pages into Arrow's layout on the heap. Spark's reader opens each file, and takes
 * it back if anything in it is unusual or damaged. Depends on {@code probe} and {@code vector}, and
 * knows nothing of plans or Python.
 */
package io.bowstring.parquet;
