/** What Spark 4.2 changes. */
package io.bowstring.shim.spark42;
