"""What a student is told about one input. Pages, the terminal and pytest all show this."""

import re
from itertools import takewhile
from operator import eq
from typing import Any

from msgspec import Struct

from judge.i18n import _, language, pick
from judge.kinds import kind_named
from judge.kinds.base import Shown
from judge.lab import Picture
from judge.reports import run_details, wording
from judge.reports.wording import Dress, with_spaces_shown
from judge.results import MOST_KEPT, CaseResult, GroupResult, Observation, Result
from judge.text import one_line, visible
from judge.values import clip

_MOST_INPUT, _MOST_ANSWER = 4000, 800
_MOST_SLOW_INPUT = 600
"""Of an input that took too long, the size matters more than the values."""
_MOST_SAME_LINES = 12


class Explanation(Struct, frozen=True):
    sentence: str
    error: str
    source: str
    """The student's line that `error` is about."""
    facts: list[tuple[str, str]]
    """Labelled values: the input, the expected answer and so on."""
    output: list[tuple[str, str]]
    pictures: list[Picture]


def lab_title(result: Result) -> str:
    return pick(result.title or {"en": result.lab})


def case_title(case: CaseResult) -> str:
    return pick(case.title or {"en": case.name})


def group_title(group: GroupResult) -> str:
    """Its name, and how it is scored."""
    rules = {
        "all": _("{name} (all or nothing)"),
        "share": _("{name} (each case earns its share)"),
        "worst": _("{name} (the worst case counts)"),
    }
    return rules[group.score].format(name=one_line(pick(group.title)))


def case_verdict(case: CaseResult) -> str:
    if case.credit:
        percent = min(max(round(100 * case.credit, 1), 0.1), 99.9)
        return _("Partly right, {percent}%").format(percent=wording.points(percent))
    return _("Rule broken") if case.rule_broken else wording.verdict_name(case.verdict)


def explain(result: Result, seen: Observation, dress: Dress = str) -> Explanation:
    problem, ran = seen.problem, seen.args is not None and seen.verdict != "compile_error"
    signature = result.signatures.get(seen.function)
    kind = kind_named(signature.kind if signature and signature.kind else result.kind)
    shown = kind.show(result.signatures, seen)
    sentence = wording.sentence(problem, dress) if problem else ""
    drawn = seen is result.main_failure or not isinstance(seen, CaseResult)
    facts = shown.facts and [(label, visible(text)) for label, text in shown.facts]
    if facts is None and ran:
        facts = run_details.with_details(seen, _facts(seen, shown), kind.runs_main)
    return Explanation(
        sentence=one_line(pick(seen.message)) if seen.message else sentence,
        error=wording.error_line(problem) if problem else "",
        source=visible(problem.params.get("source", "")) if problem else "",
        facts=facts or [],
        output=_output(seen, shown),
        pictures=seen.pictures.get(language(), []) if drawn else [],
    )


def _facts(seen: Observation, shown: Shown) -> list[tuple[str, str]]:
    expected, actual, problem = shown.expected, shown.actual, seen.problem
    answered = seen.actual is not None or seen.actual_text is not None or shown.answered
    if seen.raises:
        expected = _("the exception {name}").format(name=seen.raises)
    elif answered and problem and not problem.has("unordered"):
        if expected != actual and expected.split() == actual.split():
            expected, actual = _spaced(expected), _spaced(actual)
        expected, actual = _from_the_difference(expected, actual)
    most = _MOST_SLOW_INPUT if seen.verdict == "time_limit" else _MOST_INPUT
    facts = [(shown.input_label or _("Input"), clip(shown.input, most))]
    if expected or answered or seen.calls is None:  # Making an object has no answer.
        facts.append((_("Expected"), clip(expected, _MOST_ANSWER)))
    facts += [(_("Your answer"), clip(actual, _MOST_ANSWER))] if answered else []
    if problem and problem.has("spaces") and not _are_plain(expected, actual):
        facts.append((_("Difference"), _difference(problem.params)))
    return [(label, visible(text)) for label, text in facts]


def _output(seen: Observation, shown: Shown) -> list[tuple[str, str]]:
    label = _("Printed")
    if seen.printed_bytes > MOST_KEPT:
        label = _("Printed (the first 64 KB of {size} KB)").format(size=seen.printed_bytes >> 10)
    printed = "" if run_details.conversation(seen.run) else shown.printed
    streams = ((label, printed), (_("Error output"), seen.stderr))
    return [(label, visible(text)) for label, text in streams if text]


def _are_plain(*outputs: str) -> bool:
    """Whether each is one word in which nothing can hide."""
    return all(re.fullmatch(r"[!-~]{1,60}\n", output) for output in outputs)


def _from_the_difference(expected: str, actual: str) -> tuple[str, str]:
    """Two long answers from near where they part, as they would otherwise look the same."""
    same = sum(
        1 for _pair in takewhile(lambda pair: eq(*pair), zip(expected, actual, strict=False))
    )
    early = same < _MOST_ANSWER // 2 and expected.count("\n", 0, same) < _MOST_SAME_LINES
    if early or expected == actual:
        return expected, actual
    start = same - len("\n".join(expected[:same][-60:].split("\n")[-3:]))
    return "…" + expected[start:], "…" + actual[start:]


def _spaced(text: str) -> str:
    return with_spaces_shown(text).replace("⏎", "⏎\n")


def _difference(params: dict[str, Any]) -> str:
    """The two lines with every space in view, and the codes of letters that may look alike."""
    sides = {"expected": ("-", _("expected")), "actual": ("+", _("yours"))}
    lines = [
        f"{sign} {with_spaces_shown(params[f'{side}_text'])}   ({label})"
        for side, (sign, label) in sides.items()
    ]
    for wanted, found in zip(params["expected"], params["actual"], strict=False):
        if wanted != found:
            if not (wanted + found).isascii() or visible(wanted + found) != wanted + found:
                lines.append(f"  {wanted} U+{ord(wanted):04X} ≠ {found} U+{ord(found):04X}")
            break
    return "\n".join(lines)
