"""A whole program's input is the text on stdin, and its answer the text on stdout."""

from collections.abc import Sequence
from typing import Any

from judge.bank.hooks import Hooks
from judge.bank.model import HookName, Input, Lab
from judge.kinds.base import Judgement, Kind, Question, Shown, printed_text
from judge.kinds.program.compare import compare_output
from judge.languages.model import Outcome, RunMain, Step
from judge.notes import Note
from judge.results import Observation, Signature


class ProgramKind(Kind):
    runs_main = True

    def required_names(self, lab: Lab) -> frozenset[str]:
        return frozenset()

    def as_input(self, hooks: Hooks, source: HookName, function: str, made: Any) -> Input:
        return super().as_input(hooks, source, function, [made] if isinstance(made, str) else made)

    def is_empty(self, given: Input) -> bool:
        return not given.args[0].strip()

    def steps(self, given: Input) -> list[Step]:
        return [RunMain(given.args[0])]

    def answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> str:
        return printed_text(outcomes[-1])

    def compare(self, lab: Lab, question: Question, actual: str) -> Note | None:
        return compare_output(question.expected, actual, lab.comparison)

    def canonical(self, lab: Lab, wrong: Judgement) -> Any:
        return super().canonical(lab, wrong).split()

    def show(self, signatures: dict[str, Signature], seen: Observation) -> Shown:
        (stdin,) = seen.args or [""]
        printed = seen.printed if seen.actual is None else ""
        return Shown(stdin, seen.expected, seen.actual or "", printed)

    def bank_case(self, question: Question) -> dict[str, Any]:
        return {"stdin": question.input.args[0], "stdout": question.expected}


KIND = ProgramKind()
