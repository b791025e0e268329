/** What Spark 4.1 changes. */
package io.bowstring.shim.spark41;
