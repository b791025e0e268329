package io.bowstring.shim;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Type;

/** The JVM links lazily, so a method that a Spark release dropped fails only once it is called. */
final class LinkageTest {
  @Test
  void everythingThatCanRunOnThisSparkLinks() {
    Linker linker = new Linker(Type.getInternalName(Shims.get().getClass()));
    for (JavaClass type :
        new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("io.bowstring")) {
      if (!type.getPackageName().startsWith("io.bowstring.shim.")) {
        linker.linkClass(type.getName().replace('.', '/'));
      }
    }

    assertThat(linker.linkedMethods()).isGreaterThan(500);
    assertThat(linker.problems()).isEmpty();
  }

  @Test
  void anotherMinorsShimDoesNotLink() {
    boolean oldest = Shims.sparkVersion().startsWith("4.0");
    String other = "io/bowstring/shim/" + (oldest ? "spark43/Spark43Shim" : "spark40/Spark40Shim");
    Linker linker = new Linker(other);

    linker.linkClass("io/bowstring/plan/Operators");

    assertThat(linker.problems()).isNotEmpty();
  }
}
