"""What the test suites of every language have in common."""
