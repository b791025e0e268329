package io.bowstring.shim.spark42;

/** What Spark 4.2 changes. */
