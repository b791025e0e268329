/**
 * Runs one Python worker for one task, and owns that task's memory. Depends on {@code ipc}, {@code
 * transport}, {@code vector} and {@code shim}, and knows nothing of plans or the Spark version.
 */
package io.bowstring.runner;
