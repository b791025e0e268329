package io.bowstring.shim;

import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import scala.Product2;

/** Spark's shuffle of rows, which has had a checksum of their values since 4.1. */
public interface Shuffles {
  /** {@code records} are keyed by their partition. */
  record Parts(
      RDD<Product2<Object, InternalRow>> records,
      Partitioner partitioner,
      Serializer serializer,
      ShuffleWriteProcessor writer,
      RowChecksum checksum) {}

  boolean wantsChecksum(SQLConf conf);

  ShuffleDependency<Object, InternalRow, InternalRow> dependency(Parts parts, SQLConf conf);
}
