/**
 * What differs between Spark minors, and the loader that picks one implementation. Depends on
 * nothing else in Bowstring.
 */
package io.bowstring.shim;
