"""The languages that there are, and which of them a file is in. Every command imports this."""

from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import PurePath

from judge.languages.described.description import SHIPPED
from judge.languages.description import Description

_FOLDERS = ("python", "java", "cpp", "c")

BUILT_IN: dict[str, Description] = {
    name: import_module(f"judge.languages.{name}.description").DESCRIPTION for name in _FOLDERS
}
"""Those that have a folder of code."""
LANGUAGES = BUILT_IN | SHIPPED
"""With the described ones: ours, and those of each course that has been read."""
FIRST_LANGUAGES = _FOLDERS[:3]
"""All that there were when fingerprints were first stored."""
DEFAULT_LANGUAGE = _FOLDERS[0]
"""The likeliest one, in which a lab's reference solution is looked for first."""
RULE_LANGUAGES = tuple(name for name, each in LANGUAGES.items() if each.rule_constructs)
"""Those in which a lab's `rules` and `packages` can be checked."""

_BY_SUFFIX = {suffix: name for name, each in LANGUAGES.items() for suffix in each.suffixes}
_BY_HEADER = {
    suffix: name for name, each in reversed(LANGUAGES.items()) for suffix in each.header_suffixes
}
_NOTEBOOKS = tuple(suffix for each in LANGUAGES.values() for suffix in each.notebook_suffixes)


def add_languages(described: Mapping[str, Description]) -> None:
    """Know the files of a course's own languages from now on."""
    LANGUAGES.update(described)
    _BY_SUFFIX.update({end: name for name, each in described.items() for end in each.suffixes})


def language_of(file_name: str, headers: bool = False) -> str | None:
    """The language of a file that can be an answer or, with `headers`, of a header too."""
    suffix = _suffix(file_name)
    return _BY_SUFFIX.get(suffix) or (_BY_HEADER.get(suffix) if headers else None)


def is_header(file_name: str) -> bool:
    return _suffix(file_name) in _BY_HEADER


@lru_cache(256)
def _suffix(file_name: str) -> str:
    return PurePath(file_name).suffix.lower()


def is_notebook(file_name: str) -> bool:
    return file_name.lower().endswith(_NOTEBOOKS)
