package io.bowstring.shim.spark43;

/** What Spark 4.3 changes. */
