package io.bowstring.shim.spark40

import org.apache.spark.ShuffleDependency
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.execution.{ShufflePartitionSpec, SparkPlan}
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec

import io.bowstring.shim.{ExchangeRoute, RoutedExchange, Shims}

/** In Scala because javac cannot compile a subclass of Spark's exchange. */
trait Routing40 extends ShuffleExchangeExec with RoutedExchange {
  def route: ExchangeRoute

  private def stock: ShuffleExchangeExec = super.withNewChildInternal(child)

  override def nodeName: String = "Bowstring" + super.nodeName

  override protected def otherCopyArgs: Seq[AnyRef] = Seq(route)

  override protected def withNewChildInternal(newChild: SparkPlan): ShuffleExchangeExec =
    Shims.get.exchanges.routed(super.withNewChildInternal(newChild), route)

  override lazy val metrics = route.metrics(this, stock)

  @transient override lazy val shuffleDependency =
    route.dependency(this).asInstanceOf[ShuffleDependency[Int, InternalRow, InternalRow]]

  @transient override lazy val mapOutputStatisticsFuture = route.statistics(this)

  override def getShuffleRDD(partitions: Array[ShufflePartitionSpec]): RDD[InternalRow] =
    route.rowsOf(this, super.getShuffleRDD(partitions))

  override protected def doExecute(): RDD[InternalRow] = route.rowsOf(this, super.doExecute())
}
