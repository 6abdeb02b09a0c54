"""The inputs that a task allows, as far as its bank's own inputs show."""
