package io.bowstring.operator.grouped;

import io.bowstring.input.Group;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** A group that arrives as rows. */
record RowGroup(InternalRow key, Iterator<InternalRow> rows) implements Group {}
