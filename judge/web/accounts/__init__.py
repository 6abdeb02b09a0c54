"""Logging in, passwords, API tokens and the choice of language."""
