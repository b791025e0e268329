package io.bowstring.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.bowstring.encode.BatchEncoder;
import io.bowstring.encode.BatchLimits;
import io.bowstring.encode.EncodedRows;
import io.bowstring.ipc.RandomTable;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.ArrowView;
import io.bowstring.vector.Layout;
import io.bowstring.vector.UnsafeCopier;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

final class ProbeTest {
  @Test
  void findsEverythingOnThisSpark() {
    assertThat(lookups()).allMatch(Optional::isPresent);
  }

  @Test
  void resultsAreTheSameOnABuildThatLacksEveryMember() throws ReflectiveOperationException {
    Class<?> check = new MisspellingLoader().loadClass(WithoutMembers.class.getName());
    ((Runnable) check.getConstructor().newInstance()).run();
  }

  private static List<Optional<?>> lookups() {
    return List.of(
        Probe.VECTORS,
        Probe.PARQUET_DICTIONARY,
        Probe.PARQUET,
        Probe.ARRAYS,
        Probe.RUNNER_MODULES,
        Probe.SOURCE_READERS,
        Probe.WORKER_POOLS);
  }

  public static final class WithoutMembers implements Runnable {
    @Override
    public void run() {
      assertThat(lookups()).allMatch(Optional::isEmpty);
      for (int seed = 0; seed < 30; seed++) {
        RandomTable table = new RandomTable(new Random(seed), 4, 50);
        try (BufferAllocator allocator = new RootAllocator();
            BatchEncoder encoder =
                EncodedRows.encoderFor(table.schema(), BatchLimits.NONE, allocator)) {
          encoder.append(EncodedRows.vectorsOf(table), 0, 50);
          ArrowData batch = encoder.finish();
          assertThat(EncodedRows.of(table.schema(), batch)).isEqualTo(EncodedRows.of(table));
          Object whole =
              new ColumnarArray(
                  ArrowView.of(Layout.of(table.schema()).child(0), batch.children().get(0)), 0, 50);
          DataType array = DataTypes.createArrayType(table.schema().apply(0).dataType());
          assertThat(((UnsafeArrayData) new UnsafeCopier(array).apply(whole)).numElements())
              .isEqualTo(50);
        }
      }
    }
  }

  /** Loads Bowstring afresh, with every name in the probe changed. */
  private static final class MisspellingLoader extends ClassLoader {
    MisspellingLoader() {
      super(ProbeTest.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith("io.bowstring.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      byte[] bytes = bytesOf(name);
      return defineClass(name, bytes, 0, bytes.length);
    }

    private byte[] bytesOf(String name) throws ClassNotFoundException {
      ClassNode type = new ClassNode();
      try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
        new ClassReader(in).accept(type, 0);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
      for (MethodNode method :
          name.equals(Probe.class.getName()) ? type.methods : List.<MethodNode>of()) {
        for (AbstractInsnNode instruction : method.instructions) {
          if (instruction instanceof LdcInsnNode constant && constant.cst instanceof String text) {
            constant.cst = text + "_";
          }
        }
      }
      ClassWriter writer = new ClassWriter(0);
      type.accept(writer);
      return writer.toByteArray();
    }
  }
}
