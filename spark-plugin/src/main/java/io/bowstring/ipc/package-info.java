/**
 * Arrow's streaming format: writes encoded batches to an outbox, and reads the worker's batches
 * from an inbox as Spark vectors. Depends on {@code vector}, {@code encode} and {@code transport}.
 */
package io.bowstring.ipc;
