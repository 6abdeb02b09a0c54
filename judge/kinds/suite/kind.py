"""A suite's input is the id of a test, and its answer whether that test passes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Input, Lab
from judge.i18n import _
from judge.kinds.base import Judgement, Kind, Question, Shown
from judge.kinds.suite.program import SuiteProgram
from judge.languages.model import Call, Code, Outcome, Step, Task
from judge.languages.program import Program
from judge.notes import Note
from judge.results import Observation, Signature
from judge.sandbox.base import Sandbox


class SuiteKind(Kind):
    has_inputs = False
    probes = 0
    timeouts_in_full = 10  # A test that is cut short takes with it what later ones build on.

    def required_names(self, lab: Lab) -> frozenset[str]:
        return lab.suite.wanted if lab.suite else frozenset()

    def is_empty(self, given: Input) -> bool:
        return True

    @contextmanager
    def built(self, lab: Lab, code: Code, task: Task, sandbox: Sandbox) -> Iterator[Program]:
        assert lab.suite is not None
        with ExitStack() as resources:
            yield SuiteProgram(lab.suite, code, task, sandbox, resources)

    def steps(self, given: Input) -> list[Step]:
        return [Call(given.function, given.args)]

    def answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> bool:
        return True

    def compare(self, lab: Lab, question: Question, actual: Any) -> Note | None:
        return None

    def judge(self, hooks: Hooks, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
        outcome = outcomes[-1]
        credit = outcome.value.credit if outcome.value else None
        if credit is None or not 0 <= credit < 1:
            verdict = "accepted" if credit == 1 else outcome.failure or "accepted"
            problem = None if verdict == "accepted" else outcome.problem
        else:
            verdict, problem = outcome.failure or "wrong_answer", outcome.problem
            problem = problem or Note("test_partial")
            problem = Note(problem.code, problem.params | {"credit": credit})
        return Judgement(question, replace(outcome, problem=problem), verdict, problem=problem)

    def canonical(self, lab: Lab, wrong: Judgement) -> Any:
        return wrong.problem and wrong.problem.params.get("message")

    def show(self, signatures: dict[str, Signature], seen: Observation) -> Shown:
        line = seen.problem.params.get("test") if seen.problem else None
        facts = [(_("The test's line"), line)] if line else []
        return Shown("", "", "", seen.printed, facts=facts)

    def bank_case(self, question: Question) -> dict[str, Any]:
        return {}


KIND = SuiteKind()
