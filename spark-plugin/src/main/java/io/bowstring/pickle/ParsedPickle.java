package io.bowstring.pickle;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import net.razorvine.pickle.Opcodes;

/**
 * The values in one pickle, as numbered entries that are not objects. It knows only what Python
 * writes for numbers, strings, bytes, decimals, tuples and lists.
 */
final class ParsedPickle {
  /** Spark tells the two kinds of integer apart. */
  enum Kind {
    NONE,
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    STRING,
    BYTES,
    DECIMAL_CLASS,
    /** Text with escapes, in which the worker writes a decimal's digits. */
    LINE,
    DECIMAL,
    TUPLE,
    LIST
  }

  private static final Kind[] KINDS = Kind.values();
  private static final byte[] DECIMAL_NAME =
      "decimal\nDecimal\n".getBytes(StandardCharsets.US_ASCII);

  /** The kind of each entry, and its value: a number, or a start and a length. */
  private byte[] kinds = new byte[256];

  private long[] values = new long[256];
  private int entries;
  private final IntStack stack = new IntStack();
  private final IntStack marks = new IntStack();
  private final IntStack memo = new IntStack();
  private final IntStack elements = new IntStack();
  private ByteBuffer in;

  /** The entry of the pickled object, or -1 if the pickle holds anything else. */
  int parse(byte[] pickle) {
    in = ByteBuffer.wrap(pickle).order(ByteOrder.LITTLE_ENDIAN);
    entries = 0;
    stack.clear();
    marks.clear();
    memo.clear();
    elements.clear();
    try {
      for (int opcode = unsignedByte(); opcode != Opcodes.STOP; opcode = unsignedByte()) {
        if (!run(opcode)) {
          return -1;
        }
      }
      return stack.pop();
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      // Spark's unpickler has the error for a damaged pickle.
      return -1;
    }
  }

  private boolean run(int opcode) {
    switch (opcode) {
      case Opcodes.MEMOIZE -> memo.push(stack.peek());
      case Opcodes.SHORT_BINUNICODE -> pushText(Kind.STRING, unsignedByte());
      case Opcodes.BINFLOAT -> push(Kind.FLOAT, Long.reverseBytes(in.getLong()));
      case Opcodes.BININT1 -> push(Kind.INT, unsignedByte());
      case Opcodes.BININT2 -> push(Kind.INT, in.getChar());
      case Opcodes.BININT -> push(Kind.INT, in.getInt());
      case Opcodes.NONE -> push(Kind.NONE, 0);
      case Opcodes.NEWTRUE -> push(Kind.BOOLEAN, 1);
      case Opcodes.NEWFALSE -> push(Kind.BOOLEAN, 0);
      case Opcodes.BINGET -> stack.push(memo.get(unsignedByte()));
      case Opcodes.LONG_BINGET -> stack.push(memo.get(in.getInt()));
      case Opcodes.MARK -> marks.push(stack.size());
      case Opcodes.EMPTY_TUPLE -> pushSequence(Kind.TUPLE, stack.size());
      case Opcodes.TUPLE1, Opcodes.TUPLE2, Opcodes.TUPLE3 ->
          pushSequence(Kind.TUPLE, stack.size() - (opcode - Opcodes.TUPLE1 + 1));
      case Opcodes.TUPLE -> pushSequence(Kind.TUPLE, marks.pop());
      case Opcodes.EMPTY_LIST -> pushSequence(Kind.LIST, stack.size());
      default -> {
        return runRare(opcode);
      }
    }
    return true;
  }

  private boolean runRare(int opcode) {
    switch (opcode) {
      case Opcodes.PROTO -> in.get();
      case Opcodes.FRAME -> in.getLong();
      case Opcodes.POP -> stack.pop();
      case Opcodes.BINUNICODE -> pushText(Kind.STRING, in.getInt());
      case Opcodes.SHORT_BINBYTES -> pushText(Kind.BYTES, unsignedByte());
      case Opcodes.BINBYTES -> pushText(Kind.BYTES, in.getInt());
      case Opcodes.LIST -> pushSequence(Kind.LIST, marks.pop());
      case Opcodes.UNICODE -> pushLine();
      case Opcodes.LONG1 -> {
        return pushLong(unsignedByte());
      }
      case Opcodes.APPEND -> {
        return append(stack.size() - 1);
      }
      case Opcodes.APPENDS -> {
        return append(marks.pop());
      }
      case Opcodes.BINPUT -> {
        memo.push(stack.peek());
        return unsignedByte() == memo.size() - 1;
      }
      case Opcodes.GLOBAL -> {
        return pushDecimalClass();
      }
      case Opcodes.REDUCE -> {
        return pushDecimal();
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private int unsignedByte() {
    return in.get() & 0xFF;
  }

  @SuppressWarnings("EnumOrdinal") // Only kept in memory, and read back by this class.
  private void push(Kind kind, long value) {
    if (entries == kinds.length) {
      kinds = Arrays.copyOf(kinds, 2 * entries);
      values = Arrays.copyOf(values, 2 * entries);
    }
    kinds[entries] = (byte) kind.ordinal();
    values[entries] = value;
    stack.push(entries++);
  }

  private static long range(int start, int length) {
    return (long) start << Integer.SIZE | length;
  }

  private void pushText(Kind kind, int length) {
    int start = Objects.checkFromIndexSize(in.position(), length, in.limit());
    push(kind, range(start, length));
    in.position(start + length);
  }

  private void pushLine() {
    int start = in.position();
    int length = 0;
    while (in.get() != '\n') {
      length++;
    }
    push(Kind.LINE, range(start, length));
  }

  private boolean pushLong(int bytes) {
    if (bytes == 0 || bytes > Long.BYTES) {
      return false;
    }
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value >>> Byte.SIZE | (long) in.get() << (Long.SIZE - Byte.SIZE);
    }
    push(Kind.LONG, value >> (Long.SIZE - Byte.SIZE * bytes));
    return true;
  }

  private void pushSequence(Kind kind, int first) {
    long range = range(elements.size(), stack.size() - first);
    stack.moveTo(elements, first);
    push(kind, range);
  }

  /** A list's elements must lie together, which fails only a long list of sequences. */
  private boolean append(int first) {
    int list = stack.get(first - 1);
    int start = length(list) == 0 ? elements.size() : start(list);
    if (kind(list) != Kind.LIST || start + length(list) != elements.size()) {
      return false;
    }
    stack.moveTo(elements, first);
    values[list] = range(start, elements.size() - start);
    return true;
  }

  private boolean pushDecimalClass() {
    byte[] name = new byte[DECIMAL_NAME.length];
    in.get(name);
    push(Kind.DECIMAL_CLASS, 0);
    return Arrays.equals(name, DECIMAL_NAME);
  }

  private boolean pushDecimal() {
    int arguments = stack.pop();
    if (kind(stack.pop()) != Kind.DECIMAL_CLASS
        || kind(arguments) != Kind.TUPLE
        || length(arguments) != 1
        || kind(element(arguments, 0)) != Kind.LINE) {
      return false;
    }
    push(Kind.DECIMAL, values[element(arguments, 0)]);
    return true;
  }

  Kind kind(int entry) {
    return KINDS[kinds[entry]];
  }

  /** A boolean, an integer, or the bits of a float. */
  long number(int entry) {
    return values[entry];
  }

  byte[] bytes() {
    return in.array();
  }

  /** Where text starts within {@link #bytes}. */
  int start(int entry) {
    return (int) (values[entry] >>> Integer.SIZE);
  }

  /** The bytes of text, or the elements of a sequence. */
  int length(int entry) {
    return (int) values[entry];
  }

  int element(int sequence, int index) {
    return elements.get(start(sequence) + index);
  }
}
