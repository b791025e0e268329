/**
 * The driver's part of {@code bowstring.to_arrow}, which Python calls. Depends only on {@code
 * shim}.
 */
package io.bowstring.collect;
