"""The sections of a bank that every kind of lab shares: `compare`, `limits` and `feedback`."""

from msgspec.structs import replace

from judge.bank import keys
from judge.bank.document import Node
from judge.bank.keys import FLAG, Key, Section, Values, choice, listed, number, whole
from judge.bank.model import Comparison, FeedbackParts
from judge.languages.registry import LANGUAGES
from judge.sandbox.model import Limits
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
    Key("ignore_case", FLAG, "For printed text: capitals do not matter.", False),
    Key(
        "space",
        choice("tokens", "lines", "exact"),
        "For printed text. `tokens`: only the words count. `lines`: so do the lines that they "
        "are on. `exact`: so does every space.",
        Comparison().space,
    ),
    Key(
        "prompts",
        choice("exact", "ignore"),
        "For a whole program. `ignore`: text that asks for input is no part of the answer.",
        Comparison().prompts,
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
    f"{listed(LANGUAGES, ' or ')} in `limits`. A key that is left out keeps the lab's value.",
    *keys.as_for_the_lab(_LIMIT_KEYS),
)
LIMITS = Section(
    "Limits",
    "The lab's `limits`.",
    *_LIMIT_KEYS,
    *(
        Key(name, _LANGUAGE_LIMITS, f"Other limits for {language.title}.")
        for name, language in LANGUAGES.items()
    ),
)


def read_limits(limits: Values) -> tuple[Limits, dict[str, Limits]]:
    """The lab's limits, and those of each language that has its own."""
    return _limits(limits), {
        language: _limits(Values(LIMITS, limits.nodes | limits[language].nodes))
        for language in LANGUAGES
        if language in limits
    }


def _limits(limits: Values) -> Limits:
    found = {key.name: limits[key.name] for key in _LIMIT_KEYS}
    found["sleep_seconds"] = found["sleep_seconds"] or found["cpu_seconds"] + 2
    return Limits(**found)


_FEEDBACK_PARTS = Section(
    "Feedback",
    "The lab's `feedback`. No part of it changes a score.",
    Key("smallest", FLAG, "Show the smallest input on which a program fails.", True),
    Key("pattern", FLAG, "Say what the failures have in common.", True),
    Key("place", FLAG, "Name the lines where a small change cures the program.", True),
    Key("change", FLAG, "Show students that change too. Staff always see it.", False),
    Key("steps", FLAG, "Show a failing run line by line, with its variables.", True),
    Key("groups", FLAG, "Group the wrong programs of a class that behave alike.", True),
)


def _read_feedback(node: Node) -> FeedbackParts:
    if not node.is_scalar or node.is_null:
        return FeedbackParts(**_FEEDBACK_PARTS.values(node).given())
    off = dict.fromkeys(_FEEDBACK_PARTS.keys, False)
    return FeedbackParts() if node.flag() else FeedbackParts(**off)


FEEDBACK = keys.either(FLAG, _FEEDBACK_PARTS).read_by(_read_feedback)
