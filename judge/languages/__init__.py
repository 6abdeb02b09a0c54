"""One small module for each language: find the function, build it, call it with values."""
