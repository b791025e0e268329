package io.bowstring.shim.spark41;

/** What Spark 4.1 changes. */
