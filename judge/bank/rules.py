"""Read a bank's `rules` and `packages`, refusing a word that could never match."""

from judge.bank.document import Node, choose_from
from judge.bank.model import Rules
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.base import UnknownWord, language
from judge.languages.registry import LANGUAGES, RULE_LANGUAGES

_LANGUAGE = RULE_LANGUAGES[0]
"""The one in whose words a bank's rules are written."""
CONSTRUCTS = LANGUAGES[_LANGUAGE].rule_constructs


def read_packages(node: Node) -> tuple[str, ...]:
    names = []
    for item in node.one_or_more():
        try:
            names.append(language(_LANGUAGE).package_name(item.string()))
        except UnknownWord as unknown:
            item.fail(str(unknown))
    return tuple(dict.fromkeys(filter(None, names)))


def read_rules(node: Node, packages: tuple[str, ...], inherited: Rules) -> Rules:
    fields = node.fields((), ("recursive", "forbid", "require"))
    forbid, require = (
        [read_word(item, packages) for item in fields[key].one_or_more()] if key in fields else []
        for key in ("forbid", "require")
    )
    if "recursive" in fields and fields["recursive"].flag():
        require.insert(0, "recursion")
    rules = Rules((*inherited.forbid, *forbid), (*inherited.require, *require))
    for word in rules.require:
        if word in rules.forbid:
            message = _("`{word}` is both required and forbidden. Remove one.")
            node.fail(message.format(word=word))
    return rules


def read_word(node: Node, packages: tuple[str, ...]) -> str:
    try:
        return language(_LANGUAGE).rule_word(node.string(), packages)
    except UnknownWord as unknown:
        choices = choose_from(unknown.word, unknown.known, CONSTRUCTS)
        raise UsageError(f"{node.place}: {unknown} {choices}") from None


_word = read_word  # moved
