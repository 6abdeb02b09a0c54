"""Python files and notebooks."""
