"""Read a bank's `rules` and `packages`, refusing a word that could never match."""

from judge.bank.document import Node, choose_from
from judge.bank.keys import FLAG, WORDS, Key, Section, Values, listed
from judge.bank.model import Rules
from judge.i18n import _
from judge.languages.registry import LANGUAGES, RULE_LANGUAGES

_LANGUAGE = RULE_LANGUAGES[0]
"""The one in whose words a bank's rules are written."""
CONSTRUCTS = LANGUAGES[_LANGUAGE].rule_constructs
LANGUAGE_TITLE = LANGUAGES[_LANGUAGE].title
RULES = Section(
    "Rules",
    f"The `rules` of the lab or of a function. They apply to {LANGUAGE_TITLE}, and make it the "
    "lab's only language.",
    Key("recursive", FLAG, "The function, or one that it uses, must call itself.", False),
    Key(
        "forbid",
        WORDS,
        "Names, such as `sorted`, `.sort`, `heapq` or `math.sqrt`, and constructs: "
        f"{listed(CONSTRUCTS)}.",
    ),
    Key(
        "require",
        WORDS,
        "Names and constructs that must each be used. `def name` is the student's own helper.",
    ),
)


def read_rules(owner: Values, packages: tuple[str, ...], inherited: Rules) -> Rules:
    """Add the `rules` of `owner`, the lab or a part of it, to those that it inherits."""
    given = owner["rules"]
    forbid, require = (
        [_read_word(item, packages, key == "require") for item in given[key].one_or_more()]
        if key in given
        else []
        for key in ("forbid", "require")
    )
    if given["recursive"]:
        require.insert(0, "recursion")
    rules = Rules((*inherited.forbid, *forbid), (*inherited.require, *require))
    for word in rules.require:
        if word in rules.forbid:
            message = _("`{word}` is both required and forbidden. Remove one.")
            owner.nodes["rules"].fail(message.format(word=word))
    return rules


def _read_word(node: Node, packages: tuple[str, ...], required: bool) -> str:
    from judge.languages.base import UnknownWord, language  # Slow, and most banks do without.

    try:
        return language(_LANGUAGE).rule_word(node.string(), packages, required)
    except UnknownWord as unknown:
        node.fail(f"{unknown} {choose_from(unknown.word, unknown.known, CONSTRUCTS)}")


def read_packages(node: Node) -> tuple[str, ...]:
    from judge.languages.base import UnknownWord, language

    names = []
    for item in node.one_or_more():
        try:
            names.append(language(_LANGUAGE).package_name(item.string()))
        except UnknownWord as unknown:
            item.fail(str(unknown))
    return tuple(dict.fromkeys(filter(None, names)))
