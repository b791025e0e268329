/** Bowstring's settings, and whether this installation can work. Depends only on {@code shim}. */
package io.bowstring.config;
