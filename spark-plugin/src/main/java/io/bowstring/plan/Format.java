package io.bowstring.plan;

/** The form in which data crosses from one node to another. */
enum Format {
  ROWS,
  COLUMNS
}
