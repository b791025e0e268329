/** The shim for Spark 4.0. */
package io.bowstring.shim.spark40;
