package io.bowstring.shim.spark40;

/** The shim for Spark 4.0. */
