package io.bowstring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dependencies that each {@code package-info.java} and docs/architecture.md state. */
final class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("io.bowstring");

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.bowstring.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @ParameterizedTest(name = "{0} knows nothing of {1}")
  @CsvSource({
    "shim, io.bowstring.[config|encode|ipc|operator|plan|runner|transport|vector]",
    "config, io.bowstring.[encode|ipc|operator|plan|runner|transport|vector]",
    "vector, io.bowstring.[config|encode|ipc|operator|plan|runner|shim|transport]",
    "transport, io.bowstring.[config|encode|ipc|operator|plan|runner|shim|vector]",
    "transport, org.apache.spark.sql",
    "encode, io.bowstring.[config|ipc|operator|plan|runner|shim|transport]",
    "encode, org.apache.spark.api.python",
    "ipc, io.bowstring.[config|operator|plan|runner|shim]",
    "runner, io.bowstring.[config|encode|operator|plan]",
    "operator, io.bowstring.[config|plan]",
    "plan, io.bowstring.[encode|ipc|transport]",
    "plan, java.[net|nio]",
    "plan, org.apache.arrow",
  })
  void packageKeepsToItsJob(String name, String foreign) {
    noClasses()
        .that()
        .resideInAPackage("io.bowstring." + name + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(foreign + "..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheShimsKnowTheSparkVersion() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.bowstring.shim.spark*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.bowstring.shim.spark*")
        .check(PRODUCT);
  }
}
