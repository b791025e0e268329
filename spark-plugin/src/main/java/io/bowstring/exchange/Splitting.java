package io.bowstring.exchange;

import io.bowstring.shim.RowChecksum;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * How map tasks split their rows. {@code partitionId} is Spark's expression over {@code columns}. A
 * task of at most {@code maxTaskBytesAsRows}, and any share of fewer than {@code minChunkRows},
 * travels as Spark's own rows, whose size and so whose coalescing are then Spark's too.
 */
public record Splitting(
    List<Attribute> columns,
    Expression partitionId,
    int partitions,
    int minChunkRows,
    long maxTaskBytesAsRows,
    boolean wantsChecksum,
    RowChecksum checksum,
    ExchangeMetrics metrics)
    implements Serializable {}
