"""What a student is told about one input. Pages, the terminal and pytest all show this."""

import re
from functools import cached_property
from itertools import takewhile
from operator import eq
from typing import Any

from msgspec import Struct

from judge.bank.hooks import Hooks
from judge.bank.model import Lab, case_name
from judge.course.lab_files import read_messages, word
from judge.i18n import Text, _, pick
from judge.reports import wording
from judge.reports.wording import Dress, one_line, visible, with_spaces_shown
from judge.results import MOST_KEPT, CaseResult, Note, Observation, Result
from judge.values import Type, clip

_MOST_INPUT, _MOST_ANSWER = 4000, 800
_MOST_SLOW_INPUT = 600
"""Of an input that took too long, the size matters more than the values."""
_MOST_ROWS = 40
_MOST_SAME_LINES = 12


class Explanation(Struct, frozen=True):
    sentence: str
    error: str
    source: str
    """The student's line that `error` is about."""
    facts: list[tuple[str, str]]
    """Labelled values: the input, the expected answer and so on."""
    output: list[tuple[str, str]]


class Explainer:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.hooks = Hooks(lab)
        self._titles = lab.case_titles()

    def title(self, case: CaseResult) -> str:
        return pick(self._titles[case.name])

    def verdict(self, case: CaseResult, result: Result) -> str:
        """Code that breaks a rule is not run, like code that does not compile."""
        if case.verdict == "compile_error":
            whole, function = self.lab.whole_program, self._functions.get(case.name)
            for note in result.notes:
                if is_rule(note) and (whole or note.params["function"] == function):
                    return _("Rule broken")
        return wording.verdict_name(case.verdict)

    def say(self, key: str, /, **values: object) -> str:
        return one_line(word(self._messages, key, values))

    def explain(self, seen: Observation, dress: Dress = str) -> Explanation:
        problem = seen.problem
        about_code = problem is not None and problem.code != "checker"
        return Explanation(
            sentence=self._sentence(problem, dress) if problem else "",
            error=wording.error_line(problem) if problem and about_code else "",
            source=visible(problem.params.get("source", "")) if problem else "",
            facts=self._facts(seen)
            if seen.args is not None and seen.verdict != "compile_error"
            else [],
            output=self._output(seen),
        )

    @cached_property
    def _functions(self) -> dict[str, str]:
        return {case_name(name): each.function for each in self.lab.entries for name in each.names}

    @cached_property
    def _messages(self) -> dict[str, Text]:
        return read_messages(self.lab)

    def _sentence(self, problem: Note, dress: Dress) -> str:
        if problem.code == "checker":
            return self.say(problem.params["code"], **problem.params["values"])
        return wording.sentence(problem, dress)

    def _facts(self, seen: Observation) -> list[tuple[str, str]]:
        args = seen.args or []
        answered = seen.actual is not None or seen.actual_text is not None
        if self.lab.whole_program:
            given, expected, actual = args[0], seen.expected, seen.actual or ""
        else:
            params = dict(self.lab.functions[seen.function].params)
            names = [*params]
            given = "\n".join(map(_assignment, names, params.values(), args))
            if len(self.lab.functions) > 1:
                given = f"{seen.function}({', '.join(names)})\n{given}"
            spell = _as_array if self.lab.functions[seen.function].returns.array else repr
            expected, actual = spell(seen.expected), seen.actual_text or spell(seen.actual)
        if seen.raises:
            expected = _("the exception {name}").format(name=seen.raises)
        elif answered and seen.problem and not seen.problem.code.startswith(("item_", "line_")):
            if expected != actual and expected.split() == actual.split():
                expected, actual = _spaced(expected), _spaced(actual)
            expected, actual = _from_the_difference(expected, actual)
        facts = [
            (
                _("Input"),
                clip(given, _MOST_SLOW_INPUT if seen.verdict == "time_limit" else _MOST_INPUT),
            ),
            (_("Expected"), clip(expected, _MOST_ANSWER)),
        ]
        facts += [(_("Your answer"), clip(actual, _MOST_ANSWER))] if answered else []
        if (
            seen.problem
            and "actual_text" in seen.problem.params
            and not _are_plain(expected, actual)
        ):
            facts.append((_("Difference"), _difference(seen.problem.params)))
        return [(label, visible(text)) for label, text in facts]

    def _output(self, seen: Observation) -> list[tuple[str, str]]:
        output = []
        if seen.printed and not (self.lab.whole_program and seen.actual is not None):
            label = _("Printed")
            if seen.printed_bytes > MOST_KEPT:
                label = _("Printed (the first 64 KB of {size} KB)").format(
                    size=seen.printed_bytes >> 10
                )
            output.append((label, visible(seen.printed)))
        return output + ([(_("Error output"), visible(seen.stderr))] if seen.stderr else [])


def is_rule(note: Note) -> bool:
    return note.code.startswith("rule_")


def _assignment(name: str, kind: Type, value: Any) -> str:
    return _as_array(value, f"{name} = ") if kind.array else _in_rows(value, f"{name} = ")


def _as_array(value: Any, start: str = "") -> str:
    return _in_rows(value, f"{start}array(") + ")"


def _in_rows(value: Any, start: str) -> str:
    """A grid gets a line for each row."""
    if isinstance(value, list) and 1 < len(value) <= _MOST_ROWS and isinstance(value[0], list):
        return f"{start}[" + f",\n{' ' * (len(start) + 1)}".join(map(repr, value)) + "]"
    return f"{start}{value!r}"


def _are_plain(*outputs: str) -> bool:
    """Whether each is one word in which nothing can hide."""
    return all(re.fullmatch(r"[!-~]{1,60}\n", output) for output in outputs)


def _from_the_difference(expected: str, actual: str) -> tuple[str, str]:
    """Two long answers are shown from near where they part, or they would look the same."""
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
