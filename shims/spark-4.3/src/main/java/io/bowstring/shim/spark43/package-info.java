/** What Spark 4.3 changes. */
package io.bowstring.shim.spark43;
