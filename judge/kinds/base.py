"""What every kind of lab does: run an input, judge the answer, shrink the input and show it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import takewhile
from numbers import Real
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.hooks import EXTRA_SECONDS, SMALLER, Hooks
from judge.bank.model import Comparison, Function, HookName, Input, Lab, Setup
from judge.bank.recipe.draw import small_inputs
from judge.bank.setup import made_by_hook
from judge.kinds.unordered import in_one_order
from judge.lab import Fault
from judge.languages.model import Code, Outcome, Step, Task
from judge.languages.program import Program, built
from judge.notes import Note
from judge.results import Observation, Signature, Verdict
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits
from judge.values import Mismatch, Raised, Type, clip, conform

_DONE = object()


class Question(Struct, frozen=True):
    """An input with its right answer."""

    input: Input
    expected: Any
    written: dict[str, str] = {}
    """The right text of the files that it must write."""
    status: int = 0


class Judgement(Struct, frozen=True):
    """The verdict on what a program did with one question."""

    question: Question
    outcome: Outcome
    """Of the last step that ran."""
    verdict: Verdict
    actual: Any = None
    problem: Note | None = None
    raises: str | None = None
    """The exception that is the right answer, by its name in the program's language."""
    interactive: bool = False
    """An interactor gave the verdict, so there is no one right answer."""

    @property
    def passed(self) -> bool:
        return self.verdict == "accepted"

    @property
    def credit(self) -> float:
        return 1 if self.passed else credit_despite(self.problem)

    @property
    def seconds(self) -> float:
        return self.outcome.cpu_seconds + self.outcome.slept_seconds


class NoAnswer(Exception):
    """A run gave nothing that could be compared. `found` is what it gave instead."""

    def __init__(self, problem: Note, found: Any = None) -> None:
        super().__init__(problem)
        self.problem, self.found = problem, found


class Refused(NoAnswer):
    """The reference takes part of a drawn input as not allowed. `instead` lacks that part."""

    def __init__(self, problem: Note, instead: Input) -> None:
        super().__init__(problem)
        self.instead = instead


class Shown(Struct, frozen=True):
    """An observation as text for a student."""

    input: str
    expected: str
    actual: str
    printed: str
    """The output, where it is not the answer itself."""
    answered: bool = False
    """There is an answer even if it is None."""
    input_label: str = ""
    """Where the input is more than that word says."""
    facts: list[tuple[str, str]] | None = None
    """Labelled values in place of the input and the answers, for a kind that has neither."""


class Parameters:
    """An input as typed values, which can be made smaller. A function's are its arguments."""

    def __init__(self, params: Sequence[tuple[str, Type]]) -> None:
        self.names = [name for name, _kind in params]
        self.kinds = [kind for _name, kind in params]

    def values(self, args: list[Any]) -> list[Any] | None:
        """None if the input does not have this form."""
        return args

    def args(self, values: list[Any]) -> list[Any]:
        return values


class Kind(ABC):
    runs_main = False
    """The student's code is run as a whole program, and not called."""
    runs_together = False
    """An input is one call that is judged as it ends, so many can go in one batch."""
    has_inputs = True
    """False where a case is a test, so that there is no other input to try or to shrink."""
    timeouts_in_full = 1
    """How many cases of one function may run out of time before the rest get less."""
    has_mutants = True
    """Small edits of the solution are wrong answers, which its cases should catch."""
    probes = 48
    """On how many small inputs a wrong program is run, to tell how it behaves."""
    most_shrinking_runs = 200
    shrinks_endless_runs = False
    """A small input is a few quick steps, so one that runs out of time has met an endless loop."""
    one_answer_tells = False
    """A single wrong answer says enough to tell which known mistake a program has."""

    @abstractmethod
    def required_names(self, lab: Lab) -> frozenset[str]:
        """The names that a file must define, by which it is matched to the lab."""

    def built(
        self, lab: Lab, code: Code, task: Task, sandbox: Sandbox
    ) -> AbstractContextManager[Program]:
        return built(code, task, sandbox)

    def is_empty(self, given: Input) -> bool:
        """Whether a program is given nothing at all, so that its answer is rightly fixed."""
        return not (given.args or given.setup.varies_a_run)

    @abstractmethod
    def steps(self, given: Input) -> list[Step]:
        """What enters the sandbox for this input."""

    @abstractmethod
    def answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        """What a run that did not fail has answered, in the declared type; or NoAnswer."""

    @abstractmethod
    def compare(self, lab: Lab, question: Question, actual: Any) -> Note | None:
        """How an answer differs from the right one, in a lab without a checker."""

    @abstractmethod
    def show(self, signatures: dict[str, Signature], seen: Observation) -> Shown: ...

    @abstractmethod
    def bank_case(self, question: Question) -> dict[str, Any]:
        """The keys of a case in a bank that asks this question."""

    def run(
        self, lab: Lab, program: Program, given: Input, limits: Limits, nonce: int
    ) -> list[Outcome]:
        """Run an input once, with no answer at hand: as the reference is."""
        return program.run(self.steps(given), limits, nonce)

    def attempt(
        self,
        lab: Lab,
        program: Program,
        given: Input,
        limits: Limits,
        nonce: int,
        judge: Callable[[Sequence[Outcome]], Judgement],
    ) -> Judgement:
        """Run an input and have it judged. A kind may run it again, to make an allowance."""
        return judge(self.run(lab, program, given, limits, nonce))

    def as_conversation(self, program: Program, failure: Judgement) -> Judgement:
        """A failure that is to be shown, with the run's input and output in order if it has any."""
        return failure

    def judge(self, hooks: Hooks, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
        last = outcomes[-1]
        if last.failure:
            return Judgement(question, last, last.failure, problem=last.problem)
        try:
            actual = self.answer(hooks, question.input, outcomes)
            problem = self.check(hooks, question, actual, last)
        except NoAnswer as wrong:
            actual, problem = wrong.found, wrong.problem
        if not problem:
            return Judgement(question, last, "accepted", actual)
        if last.problem:  # The error that it went on after is the likely cause.
            return Judgement(question, last, "runtime_error", problem=last.problem)
        return Judgement(question, last, "wrong_answer", actual, problem)

    def may_pass(self, lab: Lab, judgement: Judgement) -> bool:
        """Whether an answer from a plain run is right, or may be with an `attempt`'s allowances."""
        return judgement.passed

    def reference_answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        """The right answer, from a run of the reference; or NoAnswer."""
        if problem := outcomes[-1].problem:
            raise NoAnswer(problem)
        return self.answer(hooks, given, outcomes)

    def check(self, hooks: Hooks, question: Question, actual: Any, outcome: Outcome) -> Note | None:
        """What is wrong with an answer of the right type, if anything."""
        if isinstance(question.expected, Raised) or isinstance(actual, Raised):
            return None if question.expected == actual else Note("differs")
        function = hooks.lab.functions[question.input.function]
        if not function.checker:
            return self.compare(hooks.lab, question, actual)
        case = question.input.as_case(
            question.expected,
            actual=conform(actual, function.answer),
            returned=outcome.value,
            printed=printed_text(outcome),
            written={**outcome.written},
            expected_written={**question.written},
            runs=[*outcome.runs] or [actual],
        )
        fault = hooks.call(function.checker, case)
        if fault is None:
            return None
        if not isinstance(fault, Fault):
            raise hooks.invalid(function.checker, fault)
        if not (isinstance(fault.credit, Real) and 0 <= float(fault.credit) <= 1):
            raise hooks.invalid(function.checker, fault)
        if fault.credit == 1:
            return None
        credit = {"credit": float(fault.credit)} if fault.credit else {}
        values = {k: v if type(v) is int else clip(str(v), 300) for k, v in fault.params.items()}
        return Note("checker", {"code": fault.code, "values": values} | credit)

    def canonical(self, lab: Lab, wrong: Judgement) -> Any:
        """A wrong answer in a form that is the same for all that the lab does not tell apart.

        Handouts store digests of it.
        """
        order = comparison_of(lab, lab.functions[wrong.question.input.function]).order
        if order == "fixed" or wrong.raises:
            return wrong.actual
        deep = order == "any_deep"
        if not isinstance(wrong.actual, str):
            return in_one_order(wrong.actual, deep)
        lines = in_one_order([line.split() for line in wrong.actual.split("\n")], deep)
        return "\n".join(map(" ".join, lines))

    def as_input(self, hooks: Hooks, source: HookName, function: str, made: Any) -> Input:
        """What a generator or `smaller` made, if it has the declared types."""
        try:
            pairs = zip(made, hooks.lab.functions[function].params, strict=True)
            return Input(function, [conform(value, wanted) for value, (_name, wanted) in pairs])
        except (Mismatch, ValueError, TypeError):
            raise hooks.invalid(source, made) from None

    def args_in(self, made: dict[str, Any]) -> Any:
        """The input proper, where a hook made a mapping that has a setup too."""
        return made.get("args", [])

    def made_input(
        self, hooks: Hooks, source: HookName, function: str, made: Any, setup: Setup
    ) -> Input:
        """As `as_input`, with the case's `setup` and any `argv` or `given` that the hook made."""
        if isinstance(made, dict) and made.keys() & {"argv", "given", "stdin"}:
            try:
                setup, made = made_by_hook(made, setup), self.args_in(made)
            except (ValueError, TypeError):
                raise hooks.invalid(source, made) from None
        return replace(self.as_input(hooks, source, function, made), setup=setup)

    def parameters(self, function: Function, inputs: Sequence[Input]) -> Parameters | None:
        """The typed values in inputs such as these, if the kind has no shrinking of its own."""
        return None

    def size_of(self, given: Input) -> tuple[Any, ...]:
        return size_of(given)

    def recorded(self, lab: Lab, judgement: Judgement) -> dict[str, Any]:
        """The fields of an Observation that this kind fills in its own way."""
        return {}

    def simpler_than(self, hooks: Hooks, failure: Judgement) -> Iterator[Input]:
        """As `simpler_inputs`, for a kind that can learn from how the program failed."""
        return self.simpler_inputs(hooks, failure.question.input)

    def simpler_inputs(self, hooks: Hooks, given: Input) -> Iterator[Input]:
        """What the lab's `smaller` yields, or else the smaller of the bank's random inputs."""
        if not hooks.find(SMALLER):
            small = small_inputs(hooks, given.function)
            yield from takewhile(lambda each: size_of(each) < size_of(given), small)
            return
        made = hooks.call(SMALLER, given.as_case(), seconds=EXTRA_SECONDS)
        with hooks.guard(SMALLER, EXTRA_SECONDS):
            steps = iter(made or ())
        while True:
            with hooks.guard(SMALLER, EXTRA_SECONDS):
                args = next(steps, _DONE)
            if args is _DONE:
                return
            simpler = self.made_input(hooks, SMALLER, given.function, args, given.setup)
            if not hooks.is_valid(simpler):
                raise hooks.invalid(SMALLER, args)
            yield simpler


def credit_despite(problem: Note | None) -> float:
    """The share of the points that an answer earns with this problem, or with none."""
    return problem.params.get("credit", 0) if problem else 1


def size_of(given: Input) -> tuple[int, str]:
    """Orders inputs by their length as text, and then so that 1 comes before 9."""
    key = given.key
    return len(key), key


def comparison_of(lab: Lab, function: Function) -> Comparison:
    return function.comparison or lab.comparison


def printed_text(outcome: Outcome) -> str:
    return outcome.printed.decode(errors="replace").replace("\r\n", "\n")
