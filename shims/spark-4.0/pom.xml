<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.bowstring</groupId>
    <artifactId>bowstring-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>bowstring-shim-spark-4.0</artifactId>

  <properties>
    <spark.version>${spark-4.0.version}</spark.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.bowstring</groupId>
      <artifactId>bowstring-core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>net.alchim31.maven</groupId>
        <artifactId>scala-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
