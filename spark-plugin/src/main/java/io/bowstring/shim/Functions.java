package io.bowstring.shim;

import org.apache.spark.api.python.ChainedPythonFunctions;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** The Python functions of one operator: each a chain, with the id of its result. */
public record Functions(Seq<Tuple2<ChainedPythonFunctions, Object>> chains, int evalType) {}
