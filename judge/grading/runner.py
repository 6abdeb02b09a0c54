"""Run programs on a lab's inputs, and have the reference give the right answers."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property, partial
from itertools import count, takewhile, zip_longest
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Fixed, Input, Lab
from judge.course.draw import case_inputs, hidden_keys
from judge.course.lab_files import solution_files
from judge.course.pool import pool_of
from judge.course.supplied import with_provided
from judge.errors import JudgeFault, UsageError
from judge.grading import setups
from judge.i18n import _
from judge.intake.files import File
from judge.intake.submission import read_course_program
from judge.kinds import kind_named, kind_of, runs_main
from judge.kinds.base import Judgement, Kind, NoAnswer, Question, Refused
from judge.kinds.program.interactor import interact
from judge.languages.classes import Classes
from judge.languages.model import Code, Data, Demands, Outcome, Signature, Step, Task, Unusable
from judge.languages.program import Program, built
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import MB, Limits
from judge.values import show

PLAIN_FAILURES = ("wrong_answer", "runtime_error")
"""Failures that do not depend on how fast or large the machine is."""
OUT_OF_BOUNDS = ("time_limit", "memory_limit", "output_limit")
_MOST_REMEMBERED_CHARACTERS = 4_000_000
_MOST_REFUSALS = 300
_QUICK_SHARE = 0.15
_WALL_FACTOR = 30
"""On a busy machine, or with no warm parent, most of the time is not the program's own."""

Watcher = Callable[[Judgement], None]
"""Is told of each input that a program has run."""


class DrawnCase(Struct, frozen=True):
    name: str
    points: float
    hidden: bool
    questions: tuple[Question, ...]
    generated: bool = False
    """Its inputs depend on the seed."""


class DrawnCases(Struct, frozen=True):
    """The cases that everyone gets for one seed."""

    seed: int
    cases: tuple[DrawnCase, ...] = ()
    fault: Note | None = None
    """Why there are none: the lab's own code failed."""


class Runner:
    """Runs one lab's programs in one sandbox. In a handout, the pool gives the answers."""

    def __init__(self, lab: Lab, sandbox: Sandbox) -> None:
        self.lab = lab
        self.hooks = Hooks(lab)
        self.sandbox = sandbox
        self.pool = pool_of(lab)
        self.solutions = solution_files(lab)
        self.watched: tuple[Program, Watcher] | None = None
        self._interactor_file = lab.interactor
        self._tasks: dict[str, Task] = {}
        self._written: dict[str, list[Fixed]] = {}
        for fixed in (fixed for entry in lab.entries for fixed in entry.fixed):
            if fixed.has_answer or fixed.written:
                self._written.setdefault(fixed.input.key, []).append(fixed)
        self._questions: dict[str, Question] = {}
        self._remembered = 0
        self._listed: dict[Path, list[File]] = {}

    @property
    def has_answers(self) -> bool:
        """Whether inputs beyond the bank's own can be judged."""
        known = self.pool or self.solutions or self._interactor_file
        return bool(known) and kind_named(self.lab.kind).has_inputs

    def kind_of(self, given: Input) -> Kind:
        return kind_of(self.lab, given.function)

    def steps(self, given: Input) -> list[Step]:
        return self.kind_of(given).steps(given)

    def judge(self, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
        kind = self.kind_of(question.input)
        if question.input.setup:
            return setups.judge(self.hooks, kind, question, outcomes)
        return kind.judge(self.hooks, question, outcomes)

    def build(self, code: Code | Unusable) -> AbstractContextManager[Program]:
        if isinstance(code, Unusable):
            raise code
        if code.language not in self._tasks:
            self._tasks[code.language] = task_of(
                self.lab, code.language, self.sandbox.protects_links
            )
        whole, task = with_provided(code, self.lab), self._tasks[code.language]
        return kind_named(self.lab.kind).built(self.lab, whole, task, self.sandbox)

    def build_own(self, file: Path, lifetime: ExitStack) -> Program:
        """Build a program of the course's own, whose faults are the judge's."""
        code = read_course_program(file, self.lab, self._listed).code
        try:
            return lifetime.enter_context(self.build(code))
        except Unusable as unusable:
            raise self._fault(file, unusable.problem) from None

    def run(
        self, program: Program, question: Question, limits: Limits, nonce: int = 0
    ) -> Judgement:
        with setups.files_of(program, question.input):
            attempt = partial(self._attempt, program, question, limits, nonce)
            judgement = setups.with_own_files(program, attempt) if program.own_files else attempt()
        return self.told(program, judgement)

    def told(self, program: Program, judgement: Judgement) -> Judgement:
        """The judgement, once any watcher of the program has been told of it."""
        if self.watched and self.watched[0] is program:
            self.watched[1](judgement)
        return judgement

    def _attempt(
        self, program: Program, question: Question, limits: Limits, nonce: int
    ) -> Judgement:
        given, kind = question.input, self.kind_of(question.input)
        if self._interactor_file:
            return interact(self.lab, self._interactor, program, question, limits, nonce)
        if given.setup.runs > 1:
            outcomes = setups.run_often(self.hooks, kind, program, given, limits, nonce)
            return self.judge(question, outcomes)
        return kind.attempt(self.lab, program, given, limits, nonce, partial(self.judge, question))

    @cached_property
    def _interactor(self) -> Program:
        """It is built alone: the lab's rules and provided code are for students."""
        assert self._interactor_file
        file = self.lab.folder / self._interactor_file.name
        code = read_course_program(file, replace(self.lab, hand_in=(), provides=())).code
        try:
            if isinstance(code, Unusable):
                raise code
            task = task_of(self.lab, code.language, self.sandbox.protects_links)
            task = replace(task, functions=(), allowed=None, demands=Demands())
            return self.sandbox.resources.enter_context(built(code, task, self.sandbox))
        except Unusable as unusable:
            raise self._fault(file, unusable.problem) from None

    def run_many(self, program: Program, inputs: Sequence[Input]) -> list[list[Outcome]]:
        """The outcomes of as many of the first inputs as can be run in one quick batch."""
        inputs = [*takewhile(lambda given: not given.setup, inputs)]
        return program.run_many([*map(self.steps, inputs)], program.task.limits)

    def run_together(
        self, program: Program, questions: Sequence[Question], limits: Limits, nonces: Sequence[int]
    ) -> list[list[Outcome]]:
        """The outcomes that `run` would judge, for as many of the first questions as go at once.

        A program that has once printed, been slow or spoilt its process is not tried so again.
        """

        def is_plain(given: Input) -> bool:
            return not given.setup and self.kind_of(given).runs_together

        inputs = [*takewhile(is_plain, (question.input for question in questions))]
        if len(inputs) < 2 or not program.runs_together:
            return []
        outcomes = program.run_many([*map(self.steps, inputs)], limits, nonces, silent=True)
        program.runs_together = len(outcomes) == len(inputs)
        return outcomes

    def draw(self, seed: int) -> DrawnCases:
        """Raises UsageError where the bank and the reference disagree."""
        if self.lab.suite and self.lab.suite.fault:
            return DrawnCases(seed, fault=self.lab.suite.fault)
        try:
            cases = tuple(
                DrawnCase(
                    case.name,
                    case.entry.points,
                    case.entry.hidden,
                    tuple(map(self.question, case.inputs)),
                    generated=not case.entry.fixed,
                )
                for case in case_inputs(self.hooks, seed)
            )
            return DrawnCases(seed, cases)
        except JudgeFault as fault:
            return DrawnCases(seed, fault=Note.of(fault))
        finally:
            self.stop_reference()

    def questions(self, inputs: Sequence[Input]) -> list[Question]:
        """Have many inputs answered at once, and then stop the reference."""
        known = (
            self.pool
            or self._interactor_file
            or not self.solutions
            or all(given.key in self._questions for given in inputs)
        )
        answered = [] if known else self.run_many(self._reference, inputs)
        questions = [self.question(*pair) for pair in zip_longest(inputs, answered)]
        self.stop_reference()
        return questions

    def question(self, given: Input, answered: Sequence[Outcome] | None = None) -> Question:
        if self.pool:
            return Question(given, *self.pool.answer(given))
        key = given.key
        if key not in self._questions:
            self._remembered += len(key) + 100
            if self._remembered > _MOST_REMEMBERED_CHARACTERS:
                self._questions, self._remembered = {}, 0
            self._questions[key] = self._new_question(given, self._written.get(key, ()), answered)
        return self._questions[key]

    def try_reference(self, given: Input) -> list[Outcome]:
        """Run the reference briefly, on an input that it may not be made for."""
        limits = quick(self._reference.task.limits)
        with setups.files_of(self._reference, given):
            return self.kind_of(given).run(self.lab, self._reference, given, limits, 0)

    def stop_reference(self) -> None:
        """End the reference's process, which frees its warm parent for others."""
        if "_reference" in vars(self):
            self._reference.restart()

    @cached_property
    def _reference(self) -> Program:
        return self.build_own(self.solutions[0], self.sandbox.resources)

    def _new_question(
        self, given: Input, written: Sequence[Fixed], answered: Sequence[Outcome] | None
    ) -> Question:
        if self._interactor_file:
            return Question(given, (written[0].expected if written else None) or "")
        if self.solutions:
            source, question = self.solutions[0].name, self._ask_reference(given, answered)
        else:
            source, question = written[0].place, setups.as_written(written[0])
        for fixed in written:
            if differing := setups.disagreement(self.hooks, self.kind_of(given), question, fixed):
                message = _(
                    "The bank expects {written}, but {file} gives {answer}. Correct one of them."
                )
                values = {"written": show(differing[0], 80), "answer": show(differing[1], 80)}
                raise UsageError(f"{fixed.place}: {message.format(file=source, **values)}")
        return question

    def _ask_reference(
        self, given: Input, answered: Sequence[Outcome] | None, refusals: int = 0
    ) -> Question:
        """The question's input lacks any part that the reference refuses."""
        # It is `verify` that holds the reference to the limits.
        limits = self._reference.task.limits
        limits = replace(limits, cpu_seconds=5 * limits.cpu_seconds)
        kind = self.kind_of(given)
        with setups.files_of(self._reference, given):
            outcomes = answered or kind.run(self.lab, self._reference, given, limits, 0)
        outcomes = setups.status_allowed(given.setup, outcomes)
        try:
            answer = kind.reference_answer(self.hooks, given, outcomes)
            return Question(given, answer, *setups.reference_effects(given.setup, outcomes[-1]))
        except NoAnswer as failed:
            if isinstance(failed, Refused) and refusals < _MOST_REFUSALS:
                return self._ask_reference(failed.instead, None, refusals + 1)
            raise self._fault(self.solutions[0], failed.problem, given) from None

    def _fault(self, file: Path, problem: Note, given: Input | None = None) -> JudgeFault:
        name = file.relative_to(self.lab.folder.parents[1]).as_posix()
        # `check` shows this note.
        args = (
            show(given.stored()[1:] if given.setup else given.args, 300)
            if given and given.key not in hidden_keys(self.lab)
            else "-"
        )
        return JudgeFault("reference_failed", {"file": name, "args": args} | problem.as_cause())


class UnscoredRuns:
    """Runs of a program for feedback, within a budget.

    The budget counts the program's own time, so a busy machine seldom changes the feedback.
    """

    def __init__(
        self,
        runner: Runner,
        program: Program,
        seconds: float,
        seen: dict[str, Judgement] | None = None,
    ) -> None:
        self.runner = runner
        self.program = program
        self.seen = {} if seen is None else seen
        """By key, the first judgement on each input."""
        self._limits = quick(program.task.limits)
        self._seconds = seconds
        self._deadline = time.monotonic() + _WALL_FACTOR * seconds
        self._nonces = count(1)

    @property
    def spent(self) -> bool:
        return self._seconds <= 0 or time.monotonic() > self._deadline

    def run(self, given: Input, limits: Limits | None = None) -> Judgement:
        question, limits = self.runner.question(given), limits or self._limits
        judgement = self.runner.run(self.program, question, limits, next(self._nonces))
        self._seconds -= judgement.seconds
        self.seen.setdefault(given.key, judgement)
        return judgement


def quick(limits: Limits) -> Limits:
    seconds = max(0.05, _QUICK_SHARE * limits.cpu_seconds)
    return replace(limits, cpu_seconds=seconds, sleep_seconds=seconds)


def task_of(lab: Lab, language: str, links_data: bool) -> Task:
    """What a language needs to know of a lab, which is never an answer."""
    signatures = tuple(
        Signature(
            f.name,
            (*f.params, *(("", kind) for kind in f.member_types)),
            f.returns,
            bool(f.reader) or f.prints or any(m.prints for c in f.classes for m in c.members),
            f.rules.forbid,
            f.rules.require,
            f.watched,
        )
        for f in lab.functions.values()
    )
    names = tuple(file.relative_to(lab.folder).as_posix() for file in lab.data_files)
    megabytes = math.ceil(sum(file.stat().st_size for file in lab.data_files) / MB)
    return Task(
        signatures,
        lab.limits_in(language),
        runs_main(lab),
        lab.common_names,
        packages=tuple(dict.fromkeys((*lab.needed_packages, *(lab.packages or ())))),
        allowed=None if lab.packages is None else lab.needed_packages,
        described=lab.described.get(language),
        data=Data(lab.folder, names, megabytes, linked=links_data) if names else None,
        case_files=frozenset(n for each in lab.setups() for n in (*each.given, *each.writes)),
        module=max((each.module for each in lab.functions.values()), default=""),
        classes=Classes(lab.classes) if lab.classes else None,
        demands=lab.demands.get(language, Demands()),
    )
