/**
 * What each of Spark's Python operators does to one partition: how it cuts its input, and how it
 * joins the results. Depends on the packages below {@code plan}, and knows nothing of the plan.
 */
package io.bowstring.operator;
