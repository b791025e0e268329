package io.bowstring.shim;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import scala.Option;
import scala.collection.immutable.Seq;

/** The fields of Spark's Python aggregate, whose class differs between minors. */
public record AggregateParts(
    Seq<NamedExpression> grouping,
    Seq<AggregateExpression> aggregates,
    Seq<NamedExpression> results,
    Option<NamedExpression> sessionWindow,
    Seq<NamedExpression> groupingWithoutSession,
    int evalType)
    implements Serializable {}
