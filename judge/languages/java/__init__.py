"""Java: a warm compiler for each sandbox, and a JVM for each submission."""
