"""Exceptions that a lab takes as answers, and their names in each language."""

import builtins
import re

from judge.bank.document import Node
from judge.i18n import _
from judge.languages.registry import LANGUAGES

COUNTERPARTS = {  # moved: use LANGUAGES[language].exceptions
    name: tuple(LANGUAGES[each].exceptions.get(name, name) for each in ("java", "cpp"))
    for name in LANGUAGES["cpp"].exceptions
}
_NAME = r"(?a)[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*"
_BUILT_IN = {name.lower(): name for name in vars(builtins) if name.endswith(("Error", "Exception"))}


def usual_names(name: str) -> dict[str, str]:
    """What each language calls the exception that a bank calls `name`."""
    return {language: each.exceptions.get(name, name) for language, each in LANGUAGES.items()}


def bare(name: str) -> str:
    """Without its module, package or namespace."""
    return re.split(r"[.:]", name)[-1]


def read_name(node: Node) -> str:
    name = node.string()
    if not re.fullmatch(_NAME, name) or name.lower() in (
        "true",
        "false",
        "yes",
        "no",
        "none",
        "null",
    ):
        node.fail(_("Write the name of an exception here, such as ValueError."))
    return _BUILT_IN.get(name.lower(), name) if name != "exception" else name


def read_raises(node: Node) -> dict[str, dict[str, str]]:
    """Each exception's name in the bank, with its name in each language."""
    if node.is_scalar or node.is_list:
        return {name: usual_names(name) for name in map(read_name, node.one_or_more())}
    return {
        read_name(key): usual_names(read_name(key))
        | {language: read_name(own) for language, own in value.fields((), LANGUAGES).items()}
        for key, value in node.entries().values()
    }
