"""When a function fails: a condition that every failing input meets."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from judge.grading.patterns.claims import FAILURES_NEEDED, ORDERED, Claim, claim, named_values
from judge.kinds.base import Judgement, Parameters
from judge.values import Type, show

_PASSES_NEEDED = 8
"""Of inputs that do not meet the condition."""
_TELLING_SHARE = 0.6
"""Of the inputs that meet it, so many must fail for it to point at the fault."""
_ONE_INPUT_TELLS = ("empty", "empty_text", "zero", "none")
_NOT_EMPTY = "not_empty"
"""It is not worth saying, and nor is what comes to the same, as "largest last" in sorted lists."""


def shared_condition(
    parameters: Parameters, shown: Sequence[Judgement], hidden: Sequence[Judgement]
) -> Claim | None:
    """The narrowest condition that all failing inputs meet."""
    shared: list[Claim] | None = None
    failures = [each for each in shown if not each.passed]
    for failure in (*failures, *(each for each in hidden if not each.passed)):
        own = _conditions(parameters, failure)
        if not (shared := own if shared is None else [each for each in shared if each in own]):
            return None
    passes = [_conditions(parameters, each) for each in shown if each.passed]
    met = {each: sum(each in own for own in passes) for each in shared or ()}
    telling = [
        each
        for each, count in met.items()
        if len(passes) - count >= _PASSES_NEEDED
        and len(failures) >= _TELLING_SHARE * (len(failures) + count)
        and (len(failures) >= FAILURES_NEEDED or each[0] in _ONE_INPUT_TELLS)
    ]
    best = min(telling, key=met.__getitem__, default=None)
    return best if best and best[0] != _NOT_EMPTY else None


def _conditions(parameters: Parameters, judgement: Judgement) -> list[Claim]:
    """Those that one input meets, the plainest first."""
    values = parameters.values(judgement.question.input.args)
    named = named_values(parameters, values) if values is not None else []
    found = [
        claim(code, **{role: name})
        for _at, name, value, kind in named
        for role, tests in [_tests(value, kind)]
        for code, holds in tests.items()
        if holds
    ]
    for (_at, name, value, kind), (_to, other, items, of) in permutations(named, 2):
        if of.name in ORDERED and of.of == (kind,) and kind.name in ("int", "float", "str"):
            names = {"number": name, "list": other}
            found += (claim(code, **names) for code in _among(value, items))
        elif kind == of and kind.name in ("int", "float") and value >= items:
            order = "equal" if value == items else "greater"
            found.append(claim(order, number=name, other=other))
    if isinstance(expected := judgement.question.expected, bool) or expected in (None, [], -1, 0):
        found.append(claim("answer", value=show(expected)))
    return found


def _tests(value: Any, kind: Type) -> tuple[str, dict[str, bool]]:
    kind = kind.of[0] if kind.name == "optional" else kind
    if value is None:
        return "number", {"none": True}
    if kind.name in ("int", "float"):
        signs = {"zero": value == 0, "negative": value < 0}
        if kind.name == "float":
            return "number", signs | {"fraction": not value.is_integer()}
        return "number", signs | {"even": value % 2 == 0, "odd": value % 2 == 1}
    if kind.name not in (*ORDERED, "set", "dict", "tree"):
        return "list", {}
    items = [each for each in value if each is not None or kind.name != "tree"]
    tests = {"empty": not items, _NOT_EMPTY: bool(items)}
    distinct = len({*map(repr, items)})
    if kind.name == "str":
        sizes = {"empty_text": not value, _NOT_EMPTY: bool(value), "one_letter": len(value) == 1}
        return "text", sizes | _of_text(value)
    tests |= {"one_item": len(items) == 1, "duplicates": distinct < len(items)}
    tests |= {"all_same": distinct == 1 < len(items)}
    if kind.of[0].name in ("int", "float") and kind.name != "dict" and items:
        tests |= {"all_negative": max(items) < 0, "has_negative": min(items) < 0}
        tests |= {"has_zero": 0 in items, "tie_largest": items.count(max(items)) > 1}
        tests |= {"tie_smallest": items.count(min(items)) > 1}
        if kind.name in ORDERED:
            tests |= {"unsorted": items != sorted(items)}
            tests |= {
                "largest_last": items[-1] == max(items),
                "largest_first": items[0] == max(items),
            }
    elif kind.of[0].name == "str" and kind.name != "dict":
        tests |= {"capitals_within": any(each != each.lower() for each in items)}
    tests |= {"even_length": len(items) % 2 == 0, "odd_length": len(items) % 2 == 1}
    return "list", tests | {"no_duplicates": distinct == len(items), "several": len(items) > 1}


def _of_text(text: str) -> dict[str, bool]:
    return {
        "capitals": text != text.lower(),
        "spaces": " " in text,
        "digits": any(map(str.isdigit, text)),
        "punctuation": bool(re.search(r"[!-/:-@\[-`{-~]", text)),
        "repeated_letter": len({*text}) < len(text),
    }


def _among(value: Any, items: Sequence[Any]) -> Iterator[str]:
    tests = {
        "above_all": all(value > each for each in items),
        "below_all": all(value < each for each in items),
        "is_first": value in items[:1],
        "is_last": value in items[-1:],
        "twice_in": items.count(value) > 1,
        "in": value in items,
        "not_in": value not in items,
    }
    return (code for code, holds in tests.items() if holds)
