package io.bowstring.parquet;

import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Layout;
import io.bowstring.vector.Region;
import java.util.ArrayList;
import java.util.List;

/** Builds one array of each batch, at any depth, from the levels and values of its leaves. */
final class ArrayReader {
  private final Layout layout;
  private final Place place;
  private final List<ArrayReader> children;

  /** Its own, or else its first descendant's. */
  private final LeafReader leaf;

  private final Slots slots = new Slots();
  private byte[] data = new byte[Bytes.SLACK];

  ArrayReader(Layout layout, Place place, List<ArrayReader> children, LeafReader leaf) {
    this.layout = layout;
    this.place = place;
    this.children = children;
    this.leaf = leaf;
  }

  static ArrayReader above(Layout layout, Place place, List<ArrayReader> children) {
    Undecodable.unless(!children.isEmpty(), "a struct without fields");
    return new ArrayReader(layout, place, children, children.get(0).leaf);
  }

  /** The array of the rows that the leaves have read, which is valid until they read more. */
  ArrowData finish(int expectedLength) {
    slots.find(leaf.levels, place, leaf.place);
    Undecodable.unless(slots.count() == expectedLength, "columns whose levels disagree");
    return switch (layout.kind()) {
      case ARRAY, MAP -> finishList();
      case STRUCT -> finishStruct();
      default -> leaf.values.finish(slots);
    };
  }

  private ArrowData finishStruct() {
    data = Bytes.withRoom(data, slots.validityBytes());
    List<ArrowData> fields = new ArrayList<>();
    for (ArrayReader field : children) {
      Undecodable.unless(
          field.leaf == leaf || leaf.levels.agreesWith(field.leaf.levels, place),
          "fields whose levels disagree");
      fields.add(field.finish(slots.count()));
    }
    return new ArrowData(
        slots.count(), slots.nulls(), 0, List.of(slots.writeValidity(data, 0)), fields, data);
  }

  private ArrowData finishList() {
    long offsetBytes = (slots.count() + 1L) * Integer.BYTES;
    data = Bytes.withRoom(data, offsetBytes + slots.validityBytes());
    Levels levels = leaf.levels;
    boolean isDense =
        levels.present == levels.count && leaf.place.repetition() == place.repetition() + 1;
    ArrowData elements =
        children.get(0).finish(isDense ? findDenseOffsets(levels) : findOffsets(levels));
    Undecodable.unless(
        layout.kind() != Layout.Kind.MAP || elements.children().get(0).nullCount() == 0,
        "a map with a null key");
    List<Region> buffers =
        List.of(slots.writeValidity(data, offsetBytes), Bytes.region(0, offsetBytes));
    return new ArrowData(
        slots.count(), slots.nulls(), Integer.BYTES, buffers, List.of(elements), data);
  }

  /** Where every entry is an element, as in embeddings. Returns how many there are. */
  private int findDenseOffsets(Levels levels) {
    int entry = 0;
    for (int slot = 0; slot <= slots.count(); slot++) {
      Bytes.putInt(data, 4L * slot, entry);
      entry = levels.next(entry + 1, place.repetition());
    }
    return levels.count;
  }

  private int findOffsets(Levels levels) {
    byte[] repetitions = levels.repetitions;
    byte[] definitions = levels.definitions;
    int slot = 0;
    int elements = 0;
    int wasElement = 0;
    int strays = 0;
    for (int i = 0; i < levels.count; i++) {
      int continues = (place.repetition() - repetitions[i]) >>> 31;
      int isElement = (place.valid() - definitions[i]) >>> 31;
      // Without branches: an entry that starts no slot has its offset overwritten by the next.
      Bytes.putInt(data, 4L * slot, elements);
      slot += ~continues & (place.exists() - 1 - definitions[i]) >>> 31;
      elements += isElement & (repetitions[i] - place.repetition() - 2) >>> 31;
      strays |= continues & ~(isElement & wasElement);
      wasElement = isElement;
    }
    Undecodable.unless(strays == 0, "an element of an empty list");
    Bytes.putInt(data, 4L * slot, elements);
    return elements;
  }
}
