"""Which language a file is in."""

from pathlib import PurePath

SUFFIXES = {
    "python": (".py", ".ipynb"),
    "java": (".java",),
    "cpp": (".cpp", ".cc", ".cxx", ".c++"),
}
"""Each language is the `LANGUAGE` of `judge.languages.<name>.language`."""

HEADER_SUFFIXES = (".h", ".hpp", ".hh")
"""Files that are only ever helpers."""
LANGUAGE_NAMES = {"python": "Python", "java": "Java", "cpp": "C++"}


def language_of(file_name: str) -> str | None:
    suffix = PurePath(file_name).suffix.lower()
    return next((name for name, suffixes in SUFFIXES.items() if suffix in suffixes), None)
