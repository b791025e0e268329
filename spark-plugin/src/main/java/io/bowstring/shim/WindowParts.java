package io.bowstring.shim;

import java.io.Serializable;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactoryBase;

/** Spark's frames for a Python window, whose class differs between minors. */
public record WindowParts(WindowEvaluatorFactoryBase frames, int evalType)
    implements Serializable {}
