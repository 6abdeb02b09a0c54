"""Run cases, compare and score; shrink and diagnose a failure; prove a bank."""
