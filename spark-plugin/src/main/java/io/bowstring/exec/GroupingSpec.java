package io.bowstring.exec;

import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;

/** A kind of node that takes its input in groups, which Spark makes by sorting on their keys. */
public interface GroupingSpec extends PythonExecSpec {
  /** Why the node needs more of the sort than that, if it does. */
  default Optional<String> whySorted(SparkPlan node) {
    return Optional.empty();
  }
}
