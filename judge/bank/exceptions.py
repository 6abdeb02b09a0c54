"""Exceptions that a lab takes as answers, and their names in each language."""

import builtins
import re

from judge.bank.document import Node
from judge.bank.keys import NAME, WORDS, Key, Section, either, names_with
from judge.i18n import _
from judge.languages.registry import BUILT_IN

_LANGUAGES = {name: each for name, each in BUILT_IN.items() if "raises" not in each.lacks}
_NAME = r"(?a)[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*"
_YAML_WORDS = ("true", "false", "yes", "no", "none", "null")
_BUILT_IN = {name.lower(): name for name in vars(builtins) if name.endswith(("Error", "Exception"))}


def usual_names(name: str) -> dict[str, str]:
    """What each language calls the exception that a bank calls `name`."""
    return {language: each.exceptions.get(name, name) for language, each in _LANGUAGES.items()}


def bare(name: str) -> str:
    """An exception's name without its module, package or namespace."""
    return re.split(r"[.:]", name)[-1]


def _read_name(node: Node) -> str:
    name = node.string()
    if not re.fullmatch(_NAME, name) or name.lower() in _YAML_WORDS:
        node.fail(_("Write the name of an exception here, such as ValueError."))
    return _BUILT_IN.get(name.lower(), name) if name != "exception" else name


def _read_raises(node: Node) -> dict[str, dict[str, str]]:
    """Each exception's name in the bank, with its name in each language."""
    if node.is_scalar or node.is_list:
        return {name: usual_names(name) for name in map(_read_name, node.one_or_more())}
    return {
        _read_name(key): usual_names(_read_name(key)) | _EXCEPTION.values(value).given()
        for key, value in node.entries().values()
    }


EXCEPTION_NAME = NAME.read_by(_read_name)
_EXCEPTION = Section(
    "An exception",
    "Each entry of a function's `raises`, where a language is to use another name than the usual "
    "one.",
    *(Key(name, EXCEPTION_NAME, f"Its name in {each.title}.") for name, each in _LANGUAGES.items()),
)
RAISES = either(WORDS, names_with(_EXCEPTION)).read_by(_read_raises)
