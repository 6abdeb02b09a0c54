"""A doctest's input is a session, and its answer the output of each statement.

The session's text has the outputs that the bank writes. Only `steps` decides what enters the
sandbox. A question's `expected` has the reference's outputs, or none in a lab without one.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Input, Lab
from judge.bank.recipe.draw import small_inputs
from judge.errors import UsageError
from judge.i18n import _
from judge.kinds.base import Judgement, Kind, NoAnswer, Question, Shown, size_of
from judge.kinds.doctests.outputs import Output, difference, output_of, wanted_text
from judge.kinds.doctests.session import CUT, Example, read_session, shorter_sessions
from judge.languages.model import SESSION_MARK, Outcome, Statement, Step
from judge.notes import Note
from judge.results import Observation, Signature, Verdict
from judge.values import clip

_MOST_LINES, _MOST_CHARACTERS = 28, 3500
_MOST_EARLIER_OUTPUT = 400
_UNFAIR = "unfair"
"""The answer to a cut session that the reference cannot run. Nobody fails it."""


class DoctestsKind(Kind):
    one_answer_tells = True

    def required_names(self, lab: Lab) -> frozenset[str]:
        subjects = lab.functions_of("doctests").keys() & {each.function for each in lab.entries}
        return frozenset(name.removeprefix(SESSION_MARK) for name in subjects)

    def is_empty(self, given: Input) -> bool:
        return True  # No one value can answer a whole session.

    def steps(self, given: Input) -> list[Step]:
        return [
            Statement(each.source, (given.function, *(SESSION_MARK + name for name in each.reads)))
            for each in read_session(given.args[0])
        ]

    def answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        return msgspec.to_builtins([output_of(outcome, hooks.lab) for outcome in outcomes])

    def compare(self, lab: Lab, question: Question, actual: Any) -> Note | None:
        return None  # `reference_answer` holds the written outputs against the reference's.

    def reference_answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        try:
            for example, outcome in zip(read_session(given.args[0]), outcomes, strict=False):
                _check_reference(hooks.lab, given, example, outcome)
        except (NoAnswer, UsageError):
            if given.args[0].startswith(CUT):
                return _UNFAIR
            raise
        return self.answer(hooks, given, outcomes)

    def judge(self, hooks: Hooks, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
        """The judgement is on one statement: the first that is wrong, or else the last."""
        lab, given = hooks.lab, question.input
        spent = {
            "cpu_seconds": sum(each.cpu_seconds for each in outcomes),
            "slept_seconds": sum(each.slept_seconds for each in outcomes),
        }
        session = CUT if given.args[0].startswith(CUT) else ""
        expected = actual = ""
        for (example, right), outcome in zip(_with_outputs(question), outcomes, strict=False):
            output = output_of(outcome, lab)
            expected = right.text if right and not example.want else wanted_text(example, lab)
            actual, session = output.text, session + example.typed
            verdict, problem = _verdict(lab, given, example, right, outcome, output)
            if problem:
                if right and right.exact and expected == actual:  # They differ in what is left out.
                    expected, actual = right.exact, output.exact or actual
                return Judgement(
                    Question(given, expected),
                    replace(outcome, **spent),
                    verdict,
                    actual if verdict == "wrong_answer" else None,
                    Note(problem.code, problem.params | {"session": _end_of(session)}),
                )
            session += clip(actual.removesuffix("\n"), _MOST_EARLIER_OUTPUT) + "\n" * bool(actual)
        last = replace(outcomes[-1], problem=None, failure=None, **spent)
        return Judgement(Question(given, expected), last, "accepted", actual)

    def canonical(self, lab: Lab, wrong: Judgement) -> Any:
        session = wrong.problem.params["session"] if wrong.problem else ""
        return session, wrong.actual

    def simpler_inputs(self, hooks: Hooks, given: Input) -> Iterator[Input]:
        """Smaller random values, and then the session without the statements that it can spare."""
        text, size = given.args[0], size_of(given)
        if not text.startswith(CUT):
            yield from (
                each for each in small_inputs(hooks, given.function) if size_of(each) < size
            )
        for shorter in shorter_sessions(read_session(text)):
            yield Input(given.function, [shorter])

    def show(self, signatures: dict[str, Signature], seen: Observation) -> Shown:
        (text,) = seen.args or [""]
        params = seen.problem.params if seen.problem else {}
        expected, actual = (
            (value or "").removesuffix("\n") if value else _("(nothing)")
            for value in (seen.expected, seen.actual)
        )
        printed = seen.printed if seen.actual is None else ""
        return Shown(params.get("session", text).removesuffix("\n"), expected, actual, printed)

    def bank_case(self, question: Question) -> dict[str, Any]:
        return {
            "doctest": "".join(each.typed + each.want for each, _right in _with_outputs(question))
        }


def _with_outputs(question: Question) -> list[tuple[Example, Output | None]]:
    """Each statement with the reference's output, where there is one."""
    if question.expected == _UNFAIR:
        return []
    examples = read_session(question.input.args[0])
    return [*zip_longest(examples, msgspec.convert(question.expected, list[Output]))]


def _verdict(
    lab: Lab, given: Input, example: Example, right: Output | None, outcome: Outcome, output: Output
) -> tuple[Verdict, Note | None]:
    expects_error = output.raised and (example.exception or (right and right.raised))
    if outcome.problem and not expects_error:
        return _failure(outcome, outcome.problem)
    problem = difference(lab, given.args[0], example, right, output)
    if problem and outcome.problem and problem.code == "raised_another":
        return "runtime_error", Note(problem.code, outcome.problem.params | problem.params)
    return "wrong_answer", problem


def _failure(outcome: Outcome, problem: Note) -> tuple[Verdict, Note]:
    """An error with no line of the student's arose in the statement itself."""
    if outcome.failure or "line" in problem.params or problem.code == "error_recursion":
        return outcome.failure or "runtime_error", problem
    if outcome.raised[:1] == ("AssertionError",):
        return "wrong_answer", Note("assertion_failed", problem.params)
    return "runtime_error", Note("statement_failed", problem.params)


def _check_reference(lab: Lab, given: Input, example: Example, outcome: Outcome) -> None:
    """Refuse an error that was not meant, and an output that the bank contradicts."""
    output, problem = output_of(outcome, lab), outcome.problem
    if problem and not (example.exception and output.raised):
        # Otherwise a slip in a statement would become the answer that students must give.
        meant = re.search(r"(^|: *)(raise|assert)\b", problem.params.get("source", ""))
        if not output.raised or not (meant or output.raised[0] == "StopIteration"):
            raise NoAnswer(_failure(outcome, problem)[1])
    right = None if output.raised else output
    if note := difference(lab, given.args[0], example, right, output) if example.want else None:
        if note.code == "equals_everything":
            raise NoAnswer(note)
        message = _("The bank expects {written}, but {file} gives {answer}. Correct one of them.")
        written, answer = (
            clip(" ".join(text.split()), 80) or "None" for text in (example.want, output.text)
        )
        cure = message.format(written=written, file="solution.py", answer=answer)
        raise UsageError(f"{_place(lab, given, example)}: {cure}")
    if output.equals_everything is not None:
        raise NoAnswer(Note("equals_everything", {"class": output.equals_everything}))


def _place(lab: Lab, given: Input, example: Example) -> str:
    """The statement's line in the bank or, in a random case, the line of the case's recipe."""
    own = [entry for entry in lab.entries if entry.function == given.function]
    for fixed in (fixed for entry in own for fixed in entry.fixed if fixed.input == given):
        file, _colon, first = fixed.place.rpartition(":")
        before = lab.functions[given.function].setup.count("\n")
        return f"{file}:{int(first) + max(0, example.line - before)}"
    return next((entry.recipe.place for entry in own if entry.recipe), lab.id)


def _end_of(session: str) -> str:
    end = "".join(session.splitlines(keepends=True)[-_MOST_LINES:])[-_MOST_CHARACTERS:]
    return end if end == session else CUT + end


KIND = DoctestsKind()
