/**
 * The driver's part of {@code bowstring.to_arrow}, which Python calls. Depends on {@code plan},
 * {@code config} and {@code shim}.
 */
package io.bowstring.collect;
