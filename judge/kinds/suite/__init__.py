"""Labs that are graded by a test suite: pytest, unittest or JUnit."""
