package io.bowstring.operator.scalar;

/** What Spark's scalar operator would have done with its child's batches. */
public enum SourceBatches {
  /** It would have been given rows. */
  REFILLED,
  AS_THEY_COME,
  /** As they come, in Spark's own vectors, although Bowstring's decoder gives Arrow. */
  OF_FILES
}
