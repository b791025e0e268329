package io.bowstring.shim.spark43;

import io.bowstring.shim.DelegatingRunner;
import io.bowstring.shim.WorkerSettings;
import io.bowstring.shim.spark42.Spark42Shim;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.api.python.BasePythonRunner;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;

/** Spark 4.3. */
public class Spark43Shim extends Spark42Shim {
  @Override
  public DelegatingRunner delegate(
      BasePythonRunner<?, ?> stock, DelegatingRunner.Conversation conversation) {
    return new Spark43Runner(stock, conversation);
  }

  @Override
  public boolean slicesTableResults(SQLConf conf) {
    return false;
  }

  @Override
  public Schema arrowSchema(StructType schema, WorkerSettings settings) {
    return ArrowUtils.toArrowSchema(
        schema, settings.timeZone(), false, settings.largeVarTypes(), false);
  }
}
