"""Decide whether one call's outcome is right."""

from typing import Any

from msgspec import Struct

from judge.course.hooks import Hooks
from judge.course.model import Function, Input
from judge.grading.tokens import compare_output
from judge.lab import Fault
from judge.languages.model import Outcome
from judge.results import Note, Verdict
from judge.values import Mismatch, clip, conform, first_difference, kind_of, show

DEFAULT_TOLERANCE = 1e-9
WRONG_TYPE_CODES = ("wrong_type", "wrong_part", "no_return", "printed_not_returned")


class Question(Struct, frozen=True):
    input: Input
    expected: Any


class Attempt(Struct, frozen=True):
    question: Question
    outcome: Outcome
    verdict: Verdict
    actual: Any = None
    problem: Note | None = None

    @property
    def passed(self) -> bool:
        return self.verdict == "accepted"

    @property
    def seconds(self) -> float:
        return self.outcome.cpu_seconds + self.outcome.slept_seconds


def mark(hooks: Hooks, question: Question, outcome: Outcome) -> Attempt:
    if outcome.failure:
        return Attempt(question, outcome, outcome.failure, problem=outcome.problem)
    function = hooks.lab.functions[question.input.function]
    actual = answer_of(hooks, question.input, outcome)
    try:
        actual = conform(actual, function.returns)
    except Mismatch as mismatch:
        problem: Note | None = _wrong_type(function, mismatch, outcome)
    else:
        problem = judge_answer(hooks, question, actual, outcome)
    if problem and outcome.problem:  # The error that it went on after is the likely cause.
        return Attempt(question, outcome, "runtime_error", problem=outcome.problem)
    return Attempt(question, outcome, "wrong_answer" if problem else "accepted", actual, problem)


def answer_of(hooks: Hooks, given: Input, outcome: Outcome) -> Any:
    """What a call answered: its output, its return value, or what the lab reads from both."""
    if hooks.lab.whole_program:
        return _printed(outcome)
    if reader := hooks.lab.functions[given.function].reader:
        return hooks.call(reader, given.as_case(returned=outcome.value, printed=_printed(outcome)))
    return outcome.value


def judge_answer(hooks: Hooks, question: Question, actual: Any, outcome: Outcome) -> Note | None:
    """What is wrong with an answer of the right type, if anything."""
    lab, expected = hooks.lab, question.expected
    function = lab.functions[question.input.function]
    if checker := function.checker:
        case = question.input.as_case(
            expected,
            actual=conform(actual, function.returns),
            returned=outcome.value,
            printed=_printed(outcome),
        )
        fault = hooks.call(checker, case)
        if fault is None:
            return None
        if not isinstance(fault, Fault):
            raise hooks.invalid(checker, fault)
        values = {k: v if type(v) is int else clip(str(v), 300) for k, v in fault.params.items()}
        return Note("checker", {"code": fault.code, "values": values})
    if lab.whole_program:
        return compare_output(expected, actual, lab.comparison)
    tolerance = lab.comparison.tolerance
    found = first_difference(
        expected, actual, DEFAULT_TOLERANCE if tolerance is None else tolerance
    )
    return found and _difference(*found)


def _printed(outcome: Outcome) -> str:
    return outcome.printed.decode(errors="replace").replace("\r\n", "\n")


def _wrong_type(function: Function, mismatch: Mismatch, outcome: Outcome) -> Note:
    wanted = {"function": function.name, "wanted": str(mismatch.wanted)}
    if mismatch.found is None and not mismatch.path:
        return Note("printed_not_returned" if outcome.printed.strip() else "no_return", wanted)
    found = {"found": clip(kind_of(mismatch.found), 80), "value": show(mismatch.found, 80)}
    if mismatch.path:
        return Note("wrong_part", wanted | found | {"path": clip(mismatch.path, 80)})
    return Note("wrong_type", wanted | found)


def _difference(path: str, expected: Any, actual: Any) -> Note:
    """Point at the place, where the two would look alike: long, or with look-alike letters."""
    if isinstance(expected, str) and (len(expected) > 60 or not (expected + actual).isascii()):
        at = next(i for i in range(len(expected) + 1) if expected[i : i + 1] != actual[i : i + 1])
        texts = {"expected": ascii(expected[at : at + 8]), "actual": ascii(actual[at : at + 8])}
        return Note("differs_at", {"path": f"{path}[{at}:]"} | texts)
    if isinstance(expected, list):
        sizes = {"expected": len(expected), "actual": len(actual)}
        return Note("differs_in_length", {"path": path} | sizes)
    if isinstance(expected, dict):
        key = min(expected.keys() ^ actual.keys())
        code = "key_missing" if key in expected else "key_extra"
        return Note(code, {"path": f"{path}[{clip(ascii(key), 80)}]"})
    if path:
        return Note(
            "differs_at", {"path": path, "expected": show(expected), "actual": show(actual)}
        )
    return Note("differs")
