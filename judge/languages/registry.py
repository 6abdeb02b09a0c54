"""The languages of `judge.suffixes`, each imported only when a file needs it."""

from functools import cache
from importlib import import_module

from judge.languages.model import Language


@cache
def language(name: str) -> Language:
    found: Language = import_module(f"judge.languages.{name}.language").LANGUAGE
    return found
