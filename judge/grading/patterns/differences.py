"""How a function fails: a way in which every wrong answer differs from the right one."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course.draw import is_large
from judge.grading.patterns.claims import FAILURES_NEEDED, ORDERED, Claim, claim, named_values
from judge.grading.probes import Probes
from judge.kinds import kind_of
from judge.kinds.base import Judgement, Parameters, printed_text
from judge.values import show

_TRIMS = {
    "sees_first": slice(1),
    "sees_last": slice(-1, None),
    "skips_last": slice(-1),
    "skips_first": slice(1, None),
}
_DIFFERENCES = (
    *("prints_answer", "returns_nothing", "as_text", "reversed", "opposite", "wrong_sign"),
    *("too_small", "too_large", "items_too_small", "items_too_large", "letter_case", "spacing"),
    *("rounded_down", "rounded", "double", "half", "lacks_last", "lacks_first", *_TRIMS),
    *("unchanged", "same_answer", "other_order", "drops_repeats", "keeps_repeats"),
    *("one_item_short", "one_item_extra", "lacks_items", "extra_items", "same_error"),
)
"""The most telling first."""


def shared_difference(
    lab: Lab, probes: Probes, shown: Sequence[Judgement], hidden: Sequence[Judgement]
) -> Claim | None:
    """The most telling way in which every wrong answer differs from the right one."""
    assert probes.parameters
    failures = [each for each in shown if not each.passed]
    if len(failures) < FAILURES_NEEDED:
        return None
    wrong = (*failures, *(each for each in hidden if not each.passed))
    shared = set.intersection(*({*_differences(lab, probes.parameters, j)} for j in wrong))
    claims = {each[0]: each for each in sorted(shared, key=repr)}
    if "same_answer" in claims and len({repr(each.question.expected) for each in failures}) == 1:
        # One pair of answers fits many differences.
        claims = {
            code: claims[code] for code in claims if code in (*_DIFFERENCES[:2], "same_answer")
        }
    if len(wrong) < len(shown) + len(hidden):
        claims.pop("opposite", None)  # Any wrong yes or no is that.
    for code in _DIFFERENCES:
        if (
            found := _trimmed(lab, probes, code, shown, hidden)
            if code in _TRIMS
            else claims.get(code)
        ):
            return found
    return None


def _differences(lab: Lab, parameters: Parameters, failure: Judgement) -> Iterator[Claim]:
    given, problem = failure.question.input, failure.problem
    function, whole = lab.functions[given.function], kind_of(lab, given.function).runs_main
    if failure.verdict == "runtime_error" and problem and {"line", "type"} <= problem.params.keys():
        where = {key: problem.params.get(key) for key in ("type", "file", "cell", "line")}
        yield claim("same_error", **{key: value for key, value in where.items() if value})
    if failure.verdict != "wrong_answer" or failure.raises or not problem or is_large(given):
        return
    expected, actual = failure.question.expected, failure.actual
    if function.checker or function.reader or function.prints or problem.code == "argument_changed":
        return
    if len(function.changes) == 1 and function.answer.fields == function.changes:
        if problem.has("mistyped") or not isinstance(actual, dict):
            return
        (expected,), (actual,) = expected.values(), actual.values()
    if not whole and (words := _words(printed_text(failure.outcome))) == _words(str(expected)):
        yield from [claim("prints_answer")] if words or failure.outcome.printed else ()
    if actual is None:
        yield claim("returns_nothing")
        return
    if problem.has("mistyped"):
        yield from [claim("as_text")] if actual == str(expected) else ()
        return
    if whole or (isinstance(expected, str) and isinstance(actual, str)):
        yield from _of_texts(expected, actual)
    if len(repr(actual)) <= 40 and (not whole or actual.strip()):
        yield claim("same_answer", value=show(actual.strip() if whole else actual))
    if whole:
        expected, actual = _output_value(expected), _output_value(actual)
    for _at, name, value, kind in named_values(parameters, parameters.values(given.args) or []):
        if actual == value and kind.name in ORDERED:
            yield claim("unchanged", list=name)
    if type(expected) is bool:
        yield claim("opposite")
    elif _is_number(expected) and _is_number(actual):
        yield from _of_numbers(expected, actual)
    elif isinstance(expected, list | tuple | str) and isinstance(actual, type(expected)):
        if function.returns.name not in ("tree", "set") and not problem.has("unordered"):
            yield from _of_orders(expected, actual)
        if function.returns.name != "tree" and not isinstance(expected, str):
            yield from _of_items(expected, actual)


def _words(text: str) -> list[str]:
    return re.findall(r"-?[\w.]+", text.lower())


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e15


def _output_value(text: str) -> Any:
    """A program's output as one number or word, or as a list of them."""
    items = [
        (float if "." in word else int)(word) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", word) else word
        for word in text.split()
    ]
    return items[0] if len(items) == 1 else items


def _of_texts(expected: str, actual: str) -> Iterator[Claim]:
    if expected.lower().split() == actual.lower().split() and expected.split() != actual.split():
        yield claim("letter_case")
    if "".join(expected.split()) == "".join(actual.split()):
        yield claim("spacing")


def _of_numbers(expected: float, actual: float) -> Iterator[Claim]:
    if gap := round(actual - expected, 9):
        yield claim("too_large" if gap > 0 else "too_small", by=f"{abs(gap):.12g}")
    tests = {
        "wrong_sign": math.isclose(actual, -expected),
        "rounded_down": actual != expected and actual in (math.floor(expected), int(expected)),
        "rounded": actual != expected and actual % 1 == 0 and abs(gap) <= 0.5,
        "double": math.isclose(actual, 2 * expected),
        "half": math.isclose(2 * actual, expected),
    }
    yield from (claim(code) for code, holds in tests.items() if holds)


def _of_orders(expected: Sequence[Any], actual: Sequence[Any]) -> Iterator[Claim]:
    tests = {
        "reversed": actual == expected[::-1],
        "lacks_last": actual == expected[:-1],
        "lacks_first": actual == expected[1:],
        "other_order": Counter(map(repr, actual)) == Counter(map(repr, expected)),
    }
    yield from (claim(code) for code, holds in tests.items() if holds and actual != expected)
    if len(actual) == len(expected) and all(map(_is_number, (*actual, *expected))):
        gaps = {round(found - wanted, 9) for found, wanted in zip(actual, expected, strict=True)}
        for gap in gaps - {0} if len(gaps) == 1 else ():
            yield claim("items_too_large" if gap > 0 else "items_too_small", by=f"{abs(gap):.12g}")


def _of_items(expected: Sequence[Any], actual: Sequence[Any]) -> Iterator[Claim]:
    wanted, found = Counter(map(repr, expected)), Counter(map(repr, actual))
    tests = {
        "drops_repeats": found < wanted and {*found} == {*wanted},
        "keeps_repeats": found > wanted and {*found} == {*wanted},
        "one_item_short": len(actual) == len(expected) - 1,
        "one_item_extra": len(actual) == len(expected) + 1,
        "lacks_items": found < wanted,
        "extra_items": found > wanted,
    }
    yield from (claim(code) for code, holds in tests.items() if holds)


def _trimmed(
    lab: Lab, probes: Probes, code: str, shown: Sequence[Judgement], hidden: Sequence[Judgement]
) -> Claim | None:
    """The list of which the function seems to see only a part, as the reference's answers show."""
    parameters, function = probes.parameters, lab.functions[probes.function]
    assert parameters
    tried = sorted((*shown, *hidden), key=lambda each: each.passed)
    plain = all(
        each.passed or (each.verdict == "wrong_answer" and each.problem and not each.raises)
        for each in tried
    ) and not any(each.problem.has("mistyped") for each in tried if each.problem)
    varied = len({repr(each.actual) for each in shown}) > 1
    if not (plain and varied) or function.checker or function.watched:
        return None
    for at, name, _value, kind in named_values(parameters, [None] * len(parameters.kinds)):
        agrees = _as_if_trimmed(lab, probes, at, _TRIMS[code])
        if kind.name in ORDERED and all(map(agrees, tried)):
            return claim(code, list=name)
    return None


def _as_if_trimmed(lab: Lab, probes: Probes, at: int, kept: slice) -> Callable[[Judgement], bool]:
    def agrees(judgement: Judgement) -> bool:
        given = judgement.question.input
        values = probes.parameters.values(given.args) if probes.parameters else None
        if values is None or is_large(given):
            return judgement.passed
        trimmed = probes.input_of([*values[:at], values[at][kept], *values[at + 1 :]])
        if (question := probes.question(trimmed)) is None:
            return judgement.passed
        same = replace(judgement.question, expected=question.expected)
        if type(same.expected) is not type(judgement.actual):
            return False
        return not kind_of(lab, given.function).compare(lab, same, judgement.actual)

    return agrees
