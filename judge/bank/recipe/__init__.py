"""Recipes: the random inputs that a case describes under `random`, in place of a generator."""
