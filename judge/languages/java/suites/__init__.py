"""Run JUnit 4 and 5 suites."""
