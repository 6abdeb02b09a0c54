"""Decide whether one call's outcome is right."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.exceptions import bare, usual_names
from judge.bank.hooks import Hooks
from judge.bank.model import Function, Input, Lab
from judge.grading.differences import compare_values, sets_as_lists
from judge.grading.tokens import compare_output
from judge.grading.unordered import in_one_order
from judge.lab import Fault
from judge.languages.model import Outcome
from judge.results import Note, Verdict
from judge.values import Mismatch, Raised, clip, conform, kind_of, show

WRONG_TYPE_CODES = (
    *("wrong_type", "wrong_part", "no_return", "printed_not_returned"),
    *("not_an_array", "exception_missing"),
)
"""With these, the answer may be any value at all."""


class Question(Struct, frozen=True):
    input: Input
    expected: Any


class Attempt(Struct, frozen=True):
    question: Question
    outcome: Outcome
    verdict: Verdict
    actual: Any = None
    problem: Note | None = None
    order: str = "fixed"
    """That of the comparison which found `actual` wrong."""
    raises: str | None = None
    """The exception that is the right answer, by its name in the program's language."""

    @property
    def gist(self) -> Any:
        """`actual`, in a form that is the same for answers which the lab does not tell apart."""
        if self.order == "fixed":
            return self.actual
        deep = self.order == "any_deep"
        if not isinstance(self.actual, str):
            return in_one_order(self.actual, deep)
        lines = in_one_order([line.split() for line in self.actual.split("\n")], deep)
        return "\n".join(map(" ".join, lines))

    @property
    def passed(self) -> bool:
        return self.verdict == "accepted"

    @property
    def seconds(self) -> float:
        return self.outcome.cpu_seconds + self.outcome.slept_seconds


def mark(hooks: Hooks, question: Question, outcome: Outcome) -> Attempt:
    function = hooks.lab.functions[question.input.function]
    if isinstance(question.expected, Raised):
        return _mark_exception(function, question, outcome)
    if outcome.failure:
        raised = declared_exception(hooks.lab, function, outcome) if outcome.raised else None
        problem = _because("exception_unexpected", outcome) if raised else outcome.problem
        return Attempt(question, outcome, outcome.failure, raised, problem)
    actual = answer_of(hooks, question.input, outcome)
    try:
        actual = conform(actual, function.returns)
    except Mismatch as mismatch:
        problem = _wrong_type(function, mismatch, outcome)
    else:
        problem = judge_answer(hooks, question, actual, outcome)
    if not problem:
        return Attempt(question, outcome, "accepted", actual)
    if outcome.problem:  # The error that it went on after is the likely cause.
        return Attempt(question, outcome, "runtime_error", problem=outcome.problem)
    order = (function.comparison or hooks.lab.comparison).order
    return Attempt(question, outcome, "wrong_answer", actual, problem, order)


def declared_exception(lab: Lab, function: Function, outcome: Outcome) -> Raised | None:
    """What a call raised, if the bank names it as an answer of that function."""
    written = (
        fixed.expected.name
        for entry in lab.entries
        for fixed in (entry.fixed if entry.function == function.name else ())
        if isinstance(fixed.expected, Raised)
    )
    names: dict[str, str] = {}
    for name in (*function.raises, *written):
        names.setdefault(bare(_name_in(outcome.language, function, name)), name)
    return next((Raised(names[own]) for own in outcome.raised if own in names), None)


def _mark_exception(function: Function, question: Question, outcome: Outcome) -> Attempt:
    name = _name_in(outcome.language, function, question.expected.name)
    if bare(name) in outcome.raised:
        answered = replace(outcome, failure=None, problem=None)
        return Attempt(question, answered, "accepted", question.expected, raises=name)
    if outcome.failure:
        problem = _because("exception_wrong", outcome, name) if outcome.raised else outcome.problem
        return Attempt(question, outcome, outcome.failure, problem=problem, raises=name)
    problem = Note("exception_missing", {"function": function.name, "wanted": name})
    return Attempt(question, outcome, "wrong_answer", outcome.value, problem, raises=name)


def _name_in(language: str, function: Function, name: str) -> str:
    return (function.raises.get(name) or usual_names(name))[language]


def _because(code: str, outcome: Outcome, wanted: str = "") -> Note:
    """It keeps the error's own words and its place."""
    return Note(code, (outcome.problem.params if outcome.problem else {}) | {"wanted": wanted})


def answer_of(hooks: Hooks, given: Input, outcome: Outcome) -> Any:
    """What a call answered: its output, its return value, or what the lab reads from both."""
    if hooks.lab.whole_program:
        return _printed(outcome)
    function, answer = hooks.lab.functions[given.function], outcome.value
    if function.reader:
        case = given.as_case(returned=answer, printed=_printed(outcome))
        answer = hooks.call(function.reader, case)
    order = (function.comparison or hooks.lab.comparison).order
    return answer if order == "fixed" else sets_as_lists(answer, order == "any_deep")


def judge_answer(hooks: Hooks, question: Question, actual: Any, outcome: Outcome) -> Note | None:
    """What is wrong with an answer of the right type, if anything."""
    lab, expected = hooks.lab, question.expected
    function = lab.functions[question.input.function]
    if isinstance(expected, Raised) or isinstance(actual, Raised):
        return None if expected == actual else Note("differs")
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
    return compare_values(expected, actual, function.returns, function.comparison or lab.comparison)


def _printed(outcome: Outcome) -> str:
    return outcome.printed.decode(errors="replace").replace("\r\n", "\n")


def _wrong_type(function: Function, mismatch: Mismatch, outcome: Outcome) -> Note:
    wanted = {"function": function.name, "wanted": str(mismatch.wanted)}
    if mismatch.found is None and not mismatch.path:
        return Note("printed_not_returned" if outcome.printed.strip() else "no_return", wanted)
    found = {"found": clip(kind_of(mismatch.found), 80), "value": show(mismatch.found, 80)}
    if mismatch.wanted.array and isinstance(mismatch.found, list):
        return Note("not_an_array", wanted | found)
    if mismatch.path:
        return Note("wrong_part", wanted | found | {"path": clip(mismatch.path, 80)})
    return Note("wrong_type", wanted | found)
