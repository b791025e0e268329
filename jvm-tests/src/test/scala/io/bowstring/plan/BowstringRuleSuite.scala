package io.bowstring.plan

import org.apache.spark.SparkConf
import org.apache.spark.sql.{DataFrame, QueryTest}
import org.apache.spark.sql.catalyst.plans.logical.{LogicalPlan, MapInArrow, Union}
import org.apache.spark.sql.catalyst.types.DataTypeUtils
import org.apache.spark.sql.execution.{ColumnarToRowExec, SparkPlan}
import org.apache.spark.sql.test.SharedSparkSession

import io.bowstring.config.Installation
import io.bowstring.exec.PythonExec

/** Plans queries without running them, so no Python is needed. */
class BowstringRuleSuite extends QueryTest with SharedSparkSession {
  private val Enabled = "spark.bowstring.enabled"
  private val Scan = Seq("BowstringDecodeParquet", "Scan")

  override protected def sparkConf: SparkConf = super.sparkConf
    .set("spark.plugins", "io.bowstring.BowstringPlugin")
    .set("spark.sql.adaptive.enabled", "false")
    .set(Enabled, "true")

  private def mapped(child: LogicalPlan): LogicalPlan = {
    val udf = EmptyFunctions.arrowMap(child.schema, child.output)
    MapInArrow(udf, DataTypeUtils.toAttributes(child.schema), child, false, None)
  }

  private def mapped(df: DataFrame): LogicalPlan = mapped(df.queryExecution.analyzed)

  private def planOf(query: LogicalPlan): SparkPlan =
    spark.sessionState.executePlan(query).executedPlan

  /** Node names from the top down, without those of code generation. */
  private def nodesOf(query: LogicalPlan): Seq[String] = planOf(query)
    .map(_.nodeName.split(" ").head)
    .filterNot(Set("WholeStageCodegen", "InputAdapter"))

  private def withParquet(body: DataFrame => Unit): Unit = withTempPath { path =>
    spark.range(10).selectExpr("id", "string(id) AS text").write.parquet(path.toString)
    body(spark.read.parquet(path.toString))
  }

  test("no rows are built between a scan and a map") {
    withParquet { table =>
      assert(nodesOf(mapped(table)) === Seq("ColumnarToRow", "BowstringMapInArrow") ++ Scan)
    }
  }

  test("chained maps stay in columns") {
    withParquet { table =>
      assert(nodesOf(mapped(mapped(table))) ===
        Seq("ColumnarToRow", "BowstringMapInArrow", "BowstringMapInArrow") ++ Scan)
    }
  }

  test("renaming and coalescing stay in columns") {
    withParquet { table =>
      assert(nodesOf(mapped(table.toDF("a", "b").coalesce(1))) ===
        Seq("ColumnarToRow", "BowstringMapInArrow", "BowstringCoalesce", "BowstringProject") ++ Scan)
    }
  }

  test("a filter is left to Spark's generated code") {
    withParquet { table =>
      assert(nodesOf(mapped(table.where("id > 3"))) ===
        Seq("ColumnarToRow", "BowstringMapInArrow", "BowstringCarryColumns", "BowstringWriteValues",
          "Project", "Filter", "ColumnarToRow", "BowstringNumberRows") ++ Scan)
    }
  }

  test("a union of a scan and rows is read as rows") {
    withParquet { table =>
      val plan = planOf(mapped(table.select("id").union(spark.range(3).toDF())))
      assert(plan.collect { case node: ColumnarToRowExec => node }.size === 2)
    }
  }

  test("the opt-in can change between queries") {
    val query = mapped(spark.range(3).toDF())
    withSQLConf(Enabled -> "false") {
      assert(nodesOf(query) === Seq("MapInArrow", "Range"))
    }
    assert(nodesOf(query).contains("BowstringMapInArrow"))
  }

  test("applying the rule again changes nothing") {
    withParquet { table =>
      val rule = new BowstringRule(spark)
      val plan = planOf(mapped(mapped(table)))
      assert(rule.postColumnarTransitions.apply(rule.preColumnarTransitions.apply(plan)) === plan)
    }
  }

  test("equal maps have the same result, so that exchanges above them are reused") {
    val once = mapped(spark.range(3).toDF())
    val maps = planOf(Union(once, once)).collect { case node: PythonExec => node }
    assert(maps.size === 2)
    assert(maps.head.sameResult(maps.last))
  }

  test("a broken installation leaves plans alone, and strict mode says why") {
    val query = mapped(spark.range(3).toDF())
    Installation.setProblem("The jars differ.")
    try {
      assert(nodesOf(query) === Seq("MapInArrow", "Range"))
      withSQLConf("spark.bowstring.strict" -> "true") {
        assert(intercept[IllegalStateException](planOf(query)).getMessage.contains("jars differ"))
      }
    } finally {
      Installation.setProblem(null)
    }
  }
}
