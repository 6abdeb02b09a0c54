"""A whole program's input is the text on stdin, and its answer the text on stdout."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Function, HookName, Input, Lab
from judge.kinds.base import Judgement, Kind, Parameters, Question, Shown, printed_text
from judge.kinds.program.attempt import Attempt
from judge.kinds.program.compare import compare_output
from judge.kinds.program.fields import find_fields
from judge.kinds.program.prompts import without_prompts
from judge.kinds.program.typist import type_lines
from judge.languages.model import Outcome, RunMain, Step
from judge.languages.program import Program
from judge.notes import Note
from judge.results import Observation, Signature
from judge.sandbox.model import Limits

_MOST_LINES_SHOWN = 40
_WORD = re.compile(r"-?\d+(?:\.\d+)?|\w+|\S")


class ProgramKind(Kind):
    runs_main = True
    probes = 16

    def required_names(self, lab: Lab) -> frozenset[str]:
        return frozenset()

    def as_input(self, hooks: Hooks, source: HookName, function: str, made: Any) -> Input:
        return super().as_input(hooks, source, function, [made] if isinstance(made, str) else made)

    def args_in(self, made: dict[str, Any]) -> Any:
        return made.get("stdin", "")

    def is_empty(self, given: Input) -> bool:
        return not (given.args[0].strip() or given.setup.varies_a_run)

    def parameters(self, function: Function, inputs: Sequence[Input]) -> Parameters | None:
        return find_fields([given.args[0] for given in inputs])

    def steps(self, given: Input) -> list[Step]:
        return [main_step(given)]

    def run(
        self, lab: Lab, program: Program, given: Input, limits: Limits, nonce: int
    ) -> list[Outcome]:
        step = main_step(given)
        if lab.comparison.prompts != "ignore":
            return program.run([step], limits, nonce)
        talk = partial(type_lines, step.stdin, False, False)
        (outcome,) = program.run([replace(step, talk=talk)], limits, nonce)
        answer = without_prompts(outcome.turns).encode() if outcome.turns else outcome.printed
        return [replace(outcome, printed=answer)]

    def attempt(
        self,
        lab: Lab,
        program: Program,
        given: Input,
        limits: Limits,
        nonce: int,
        judge: Callable[[Sequence[Outcome]], Judgement],
    ) -> Judgement:
        return Attempt(lab, program, main_step(given), limits, nonce, judge).judgement()

    def may_pass(self, lab: Lab, judgement: Judgement) -> bool:
        """Words that the right output lacks may be prompts, and a last read may be a pause."""
        code = judgement.problem.code if judgement.problem else ""
        paused = code == "error_input"
        if not (paused or (judgement.verdict == "wrong_answer" and code != "checker")):
            return judgement.passed
        printed, expected = printed_text(judgement.outcome), judgement.question.expected
        if not paused and lab.comparison.prompts != "ignore":
            return False
        found, wanted = (_WORD.findall(text) for text in (printed, expected))
        rest = iter(found)
        in_order = all(word in rest for word in wanted)
        return in_order and (paused or found[-1:] == wanted[-1:]) and bool(wanted)

    def as_conversation(self, program: Program, failure: Judgement) -> Judgement:
        step, before = main_step(failure.question.input), failure.outcome
        lines = len(step.stdin.splitlines())
        plain = failure.verdict in ("wrong_answer", "runtime_error")
        if before.turns or not (plain and before.printed and 1 < lines <= _MOST_LINES_SHOWN):
            return failure
        talk = partial(type_lines, step.stdin, True, False)
        (again,) = program.run([replace(step, talk=talk)], program.task.limits)
        if (again.printed, again.failure) != (before.printed, before.failure):
            return failure
        return replace(failure, outcome=replace(before, turns=again.turns))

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


def main_step(given: Input) -> RunMain:
    draws = given.setup.draws
    return RunMain(given.args[0], given.setup.argv, draws=draws.outcomes() if draws else ())


KIND = ProgramKind()
