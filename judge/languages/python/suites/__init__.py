"""Run pytest and unittest suites, both through pytest."""
