package io.bowstring.exchange;

import java.io.Serializable;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** The first two are Spark's, and say what they would say of its rows. */
public record ExchangeMetrics(
    SQLMetric dataSize, SQLMetric recordsWritten, SQLMetric chunksWritten, SQLMetric bytesSaved)
    implements Serializable {}
