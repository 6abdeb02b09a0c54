"""Set a lab's questions, with the reference's answers, and put them to a program."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Fixed, Input, Lab
from judge.course.draw import draw, hidden_keys
from judge.course.lab_files import solution_files
from judge.errors import JudgeFault, UsageError
from judge.grading.marking import (
    Attempt,
    Question,
    answer_of,
    declared_exception,
    judge_answer,
    mark,
)
from judge.grading.task import task_of
from judge.i18n import _
from judge.intake.submission import read_alone
from judge.languages.model import Code, Outcome, Task, Unusable
from judge.languages.program import Program, built
from judge.results import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits
from judge.values import Mismatch, conform, show

_MOST_REMEMBERED_CHARACTERS = 4_000_000


class PaperCase(Struct, frozen=True):
    name: str
    points: float
    hidden: bool
    questions: tuple[Question, ...]


class Paper(Struct, frozen=True):
    """The cases that everyone gets for one seed."""

    seed: int
    cases: tuple[PaperCase, ...] = ()
    fault: Note | None = None
    """Why there are none: the lab's own code failed."""


class Examiner:
    def __init__(self, lab: Lab, sandbox: Sandbox) -> None:
        self.lab = lab
        self.hooks = Hooks(lab)
        self.sandbox = sandbox
        self.solutions = solution_files(lab)
        self._tasks: dict[str, Task] = {}
        self._written: dict[str, list[Fixed]] = {}
        for fixed in (fixed for entry in lab.entries for fixed in entry.fixed):
            if fixed.expected is not None:
                self._written.setdefault(fixed.input.key, []).append(fixed)
        self._questions: dict[str, Question] = {}
        self._remembered = 0

    def build(self, code: Code | Unusable) -> AbstractContextManager[Program]:
        if isinstance(code, Unusable):
            raise code
        if code.language not in self._tasks:
            self._tasks[code.language] = task_of(self.lab, code.language, self.sandbox.confined)
        return built(code, self._tasks[code.language], self.sandbox)

    def build_own(self, file: Path, lifetime: ExitStack) -> Program:
        """A program of the course's own, whose faults are the judge's."""
        try:
            return lifetime.enter_context(self.build(read_alone(file).code))
        except Unusable as unusable:
            raise self._fault(file, unusable.problem) from None

    def set_paper(self, seed: int) -> Paper:
        """Raises UsageError where the bank and the reference disagree."""
        try:
            cases = []
            for case in draw(self.hooks, seed):
                questions = tuple(map(self.question, case.inputs))
                cases.append(PaperCase(case.name, case.points, case.hidden, questions))
            return Paper(seed, tuple(cases))
        except JudgeFault as fault:
            return Paper(seed, fault=Note.of(fault))
        finally:
            self.rest()

    def questions(self, inputs: Sequence[Input]) -> list[Question]:
        """Many at once, after which the reference rests."""
        calls = [(given.function, given.args) for given in inputs]
        skimmed = self._reference.skim(calls, self._reference.task.limits)
        questions = [self.question(*pair) for pair in zip_longest(inputs, skimmed)]
        self.rest()
        return questions

    def question(self, given: Input, answered: Outcome | None = None) -> Question:
        key = given.key
        if key not in self._questions:
            self._remembered += len(key) + 100
            if self._remembered > _MOST_REMEMBERED_CHARACTERS:
                self._questions, self._remembered = {}, 0
            self._questions[key] = self._new_question(given, self._written.get(key, ()), answered)
        return self._questions[key]

    def attempt(
        self, program: Program, question: Question, limits: Limits, nonce: int = 0
    ) -> Attempt:
        given = question.input
        return mark(self.hooks, question, program.call(given.function, given.args, limits, nonce))

    def rest(self) -> None:
        """End the reference's process, which frees its warm parent for others."""
        if "_reference" in vars(self):
            self._reference.restart()

    @cached_property
    def _reference(self) -> Program:
        return self.build_own(self.solutions[0], self.sandbox.resources)

    def _new_question(
        self, given: Input, written: Sequence[Fixed], answered: Outcome | None
    ) -> Question:
        if self.solutions:
            source, expected = self.solutions[0].name, self._reference_answer(given, answered)
        else:
            source, expected = written[0].place, written[0].expected
        question = Question(given, expected)
        for fixed in written:
            if judge_answer(self.hooks, question, fixed.expected, Outcome()):
                message = _(
                    "The bank expects {written}, but {file} gives {answer}. Correct one of them."
                )
                values = {"written": show(fixed.expected, 80), "answer": show(expected, 80)}
                raise UsageError(f"{fixed.place}: {message.format(file=source, **values)}")
        return question

    def _reference_answer(self, given: Input, answered: Outcome | None) -> Any:
        # It is `verify` that holds the reference to the limits.
        limits = self._reference.task.limits
        limits = replace(limits, cpu_seconds=5 * limits.cpu_seconds)
        outcome = answered or self._reference.call(given.function, given.args, limits)
        if outcome.problem:
            if raised := declared_exception(self.lab, self.lab.functions[given.function], outcome):
                return raised
            problem = outcome.problem
            if outcome.raised and problem.params.get("source", "").startswith(("raise ", "throw ")):
                problem = Note("exception_undeclared", problem.params)
            raise self._fault(self.solutions[0], problem, given)
        answer = answer_of(self.hooks, given, outcome)
        returns = self.lab.functions[given.function].returns
        try:
            return conform(answer, returns)
        except Mismatch:
            found = {"found": type(answer).__name__, "value": show(answer, 80)}
            problem = Note(
                "wrong_type", {"function": given.function, "wanted": str(returns)} | found
            )
            raise self._fault(self.solutions[0], problem, given) from None

    def _fault(self, file: Path, problem: Note, given: Input | None = None) -> JudgeFault:
        name = file.relative_to(self.lab.folder.parents[1]).as_posix()
        args = show(given.args, 300) if given else "-"
        if given and given.key in hidden_keys(self.hooks):
            args = "-"  # `check` shows this note.
        return JudgeFault("reference_failed", {"file": name, "args": args} | problem.as_cause())
