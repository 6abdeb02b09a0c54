"""The sections of a bank that every kind of lab shares: `compare`, `limits` and `rules`."""

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.document import Node
from judge.bank.keys import FLAG, WORDS, Key, Section, Values, choice, listed, number, whole
from judge.bank.model import Comparison, Rules
from judge.bank.rules import CONSTRUCTS
from judge.bank.rules import _word as read_word
from judge.i18n import _
from judge.sandbox.model import Limits
from judge.suffixes import LANGUAGE_NAMES
from judge.values import Tolerance

_SHARE = number(0, 1)
_TOLERANCE = Section(
    "Tolerance",
    "A float is right if it is within either bound.",
    Key("relative", _SHARE, "A share of the larger of the two numbers.", 0),
    Key("absolute", number(0, 10**15), "A plain difference.", 0),
)


def _read_tolerance(node: Node) -> Tolerance:
    if node.is_scalar:
        return Tolerance(_SHARE.read(node), _SHARE.read(node))
    bounds = _TOLERANCE.values(node)
    return Tolerance(bounds["relative"], bounds["absolute"])


COMPARE = Section(
    "Comparison",
    "The lab's `compare`.",
    Key(
        "tolerance",
        keys.either(_SHARE, _TOLERANCE).read_by(_read_tolerance),
        "How far a float may be off. One number is both the relative and the absolute bound. "
        "Without it, functions get 1e-9, and a whole program's numbers are compared as text.",
    ),
    Key(
        "order",
        choice("fixed", "any", "any_deep"),
        "`any`: the items of a returned list, or the lines of output, may come in any order. "
        "`any_deep`: so may the lists within it, or the words of a line.",
        Comparison().order,
    ),
    Key("ignore_case", FLAG, "For a whole program: capitals do not matter.", False),
    Key(
        "space",
        choice("tokens", "lines", "exact"),
        "For a whole program. `tokens`: only the words count. `lines`: so do the lines that they "
        "are on. `exact`: so does every space.",
        Comparison().space,
    ),
)


def read_comparison(compare: Values, inherited: Comparison) -> Comparison:
    return replace(inherited, **compare.given())


_USUAL = Limits()
_SECONDS = number(0.05, 600)
_LIMIT_KEYS = (
    Key("cpu_seconds", _SECONDS, "Processor time for one input.", _USUAL.cpu_seconds),
    Key(
        "sleep_seconds",
        _SECONDS,
        "Time that one input may spend waiting. Without it, `cpu_seconds` + 2.",
    ),
    Key(
        "memory_mb",
        whole(32, 16384),
        "Memory, including that of imported packages.",
        _USUAL.memory_mb,
    ),
    Key("output_mb", whole(1, 64), "What one input may print.", _USUAL.output_mb),
    Key(
        "scratch_mb",
        whole(1, 1024),
        "Files that the program may write. Data files do not count.",
        _USUAL.scratch_mb,
    ),
)
_LANGUAGE_LIMITS = Section(
    "A language's limits",
    f"{listed(LANGUAGE_NAMES, ' or ')} in `limits`. A key that is left out keeps the lab's value.",
    *keys.as_for_the_lab(_LIMIT_KEYS),
)
LIMITS = Section(
    "Limits",
    "The lab's `limits`.",
    *_LIMIT_KEYS,
    *(
        Key(name, _LANGUAGE_LIMITS, f"Other limits for {title}.")
        for name, title in LANGUAGE_NAMES.items()
    ),
)


def read_limits(limits: Values) -> tuple[Limits, dict[str, Limits]]:
    """The lab's limits, and those of each language that has its own."""
    return _limits(limits), {
        language: _limits(Values(LIMITS, limits.nodes | limits[language].nodes))
        for language in LANGUAGE_NAMES
        if language in limits
    }


def _limits(limits: Values) -> Limits:
    found = {key.name: limits[key.name] for key in _LIMIT_KEYS}
    found["sleep_seconds"] = found["sleep_seconds"] or found["cpu_seconds"] + 2
    return Limits(**found)


RULES = Section(
    "Rules",
    "The `rules` of the lab or of a function. They apply to Python, and make it the lab's only "
    "language.",
    Key("recursive", FLAG, "The function, or one that it uses, must call itself.", False),
    Key(
        "forbid",
        WORDS,
        "Names, such as `sorted`, `.sort`, `heapq` or `math.sqrt`, and constructs: "
        f"{listed(CONSTRUCTS)}.",
    ),
    Key("require", WORDS, "Names and constructs that must each be used."),
)


def read_rules(owner: Values, packages: tuple[str, ...], inherited: Rules) -> Rules:
    """Add the `rules` of `owner`, the lab or a part of it, to those that it inherits."""
    given = owner["rules"]
    forbid, require = (
        [read_word(item, packages) for item in given[key].one_or_more()] if key in given else []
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
