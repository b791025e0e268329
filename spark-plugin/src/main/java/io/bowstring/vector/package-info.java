/**
 * Spark column vectors that read Arrow buffers in place, wherever those live. Depends on Spark's
 * types and on nothing else in Bowstring.
 */
package io.bowstring.vector;
