"""Prove that a bank passes right programs and catches wrong ones."""
