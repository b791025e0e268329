package io.bowstring.vector;

/** Between a byte for each flag and a bit for each. */
public final class Bits {
  public static final long LOW_BITS = 0x0101010101010101L;

  /** Multiplying by it gathers the low bit of each of eight bytes into the top byte. */
  private static final long GATHER = 0x0102040810204080L;

  private Bits() {}

  /** The low bit of each byte. */
  public static int ofBytes(long word) {
    return (int) (((word & LOW_BITS) * GATHER) >>> 56);
  }
}
