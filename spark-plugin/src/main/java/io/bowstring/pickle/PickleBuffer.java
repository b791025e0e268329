package io.bowstring.pickle;

import io.bowstring.sink.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import net.razorvine.pickle.Opcodes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.types.UTF8String;

/** One pickle under construction. */
final class PickleBuffer {
  private static final long START = Platform.BYTE_ARRAY_OFFSET;

  private byte[] bytes = new byte[4096];
  private int size;

  int size() {
    return size;
  }

  void clear() {
    size = 0;
  }

  /** Adds {@code count} bytes, and returns where they start. It may replace the array. */
  private long add(long count) {
    if (count > bytes.length - size) {
      grow(size + count);
    }
    size += (int) count;
    return START + size - count;
  }

  private void grow(long needed) {
    if (needed > ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH) {
      throw new IllegalStateException(
          "A pickled batch needs over 2 GiB. Lower spark.sql.execution.python.udf.maxRecordsPerBatch.");
    }
    bytes =
        Arrays.copyOf(
            bytes, (int) Math.min(needed + needed / 2, ByteArrayMethods.MAX_ROUNDED_ARRAY_LENGTH));
  }

  void opcode(int opcode) {
    long at = add(1);
    Platform.putByte(bytes, at, (byte) opcode);
  }

  void opcode(int opcode, int operand) {
    long at = add(1 + Integer.BYTES);
    Platform.putByte(bytes, at, (byte) opcode);
    Platform.putInt(bytes, at + 1, operand);
  }

  private void opcodeAndWord(int opcode, long word) {
    long at = add(1 + Long.BYTES);
    Platform.putByte(bytes, at, (byte) opcode);
    Platform.putLong(bytes, at + 1, word);
  }

  void raw(Object base, long offset, int length) {
    long at = add(length);
    Platform.copyMemory(base, offset, bytes, at, length);
  }

  void raw(byte[] opcodes) {
    raw(opcodes, START, opcodes.length);
  }

  void integer(long value) {
    if (value == (int) value) {
      opcode(Opcodes.BININT, (int) value);
    } else {
      opcode(Opcodes.LONG1);
      opcodeAndWord(Long.BYTES, value);
    }
  }

  void real(double value) {
    opcodeAndWord(Opcodes.BINFLOAT, Long.reverseBytes(Double.doubleToLongBits(value)));
  }

  /** Invalid UTF-8 is replaced, as when Spark makes a Java string of it. */
  void string(UTF8String value) {
    UTF8String valid = Text.isValid(value) ? value : UTF8String.fromString(value.toString());
    opcode(Opcodes.BINUNICODE, valid.numBytes());
    raw(valid.getBaseObject(), valid.getBaseOffset(), valid.numBytes());
  }

  void bytes(byte[] value) {
    opcode(Opcodes.BINBYTES, value.length);
    raw(value);
  }

  void byteArray(byte[] value) {
    opcodeAndWord(Opcodes.BYTEARRAY8, value.length);
    raw(value);
  }

  void global(String module, String name) {
    opcode(Opcodes.GLOBAL);
    raw((module + "\n" + name + "\n").getBytes(StandardCharsets.UTF_8));
  }

  /** Calls the object beneath the last with it. */
  void callWithOneArgument() {
    opcode(Opcodes.TUPLE1);
    opcode(Opcodes.REDUCE);
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Writes the pickle after its length, as PySpark's serializers read it. */
  void writeTo(ByteSink out) {
    out.writeInt(size);
    Platform.copyMemory(bytes, START, null, out.reserve(size), size);
    out.commit(size);
  }
}
