"""Check one seed's draw: repeatable, valid, passed by every reference, and not by a constant."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Lab
from judge.course.draw import case_inputs
from judge.course.folder import Course
from judge.errors import JudgeFault
from judge.grading.runner import DrawnCase, DrawnCases, Runner
from judge.grading.scoring import earned, run_case
from judge.grading.setups import effects_problem
from judge.i18n import speaking
from judge.kinds import kind_of
from judge.kinds.base import Kind, Question, credit_despite
from judge.languages.base import language
from judge.languages.model import Outcome
from judge.languages.program import Program
from judge.notes import Note
from judge.results import add_points
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import SandboxName
from judge.sandbox.runtime import PACKAGE
from judge.values import show


class LabSetup(Struct, frozen=True):
    """What a worker needs to run one lab."""

    course: Course
    lab: Lab
    sandbox_name: SandboxName | None
    language: str

    @contextmanager
    def runner(self) -> Iterator[Runner]:
        with (
            speaking(self.language),
            open_sandbox(self.sandbox_name, self.course.secrets) as sandbox,
        ):
            yield Runner(self.lab, sandbox)

    @contextmanager
    def open(self) -> Iterator[Callable[[int], "Checked"]]:
        with self.runner() as runner:
            yield _DrawChecker(runner).check


class Checked(Struct, frozen=True):
    drawn: DrawnCases
    holes: list[Note]
    slowest_seconds: float = 0
    constant_points: float | None = None


class _DrawChecker:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def check(self, seed: int) -> Checked:
        runner = self._runner
        drawn = runner.draw(seed)
        if drawn.fault:
            return Checked(drawn, [drawn.fault])
        try:
            for name in runner.lab.languages:
                language(name).check_packages(runner.lab.needed_packages)
            holes = [*self._check_inputs(drawn)]
            slowest, failures = self._run_references(drawn)
            points, answers = self._best_constant(drawn)
        except JudgeFault as fault:
            return Checked(drawn, [Note.of(fault)])
        if points > runner.lab.max_score / 2:
            holes.append(
                Note("constant_scores", {"value": answers, "points": points, "seed": seed})
            )
        return Checked(drawn, holes + failures, slowest, points if answers else None)

    def _check_inputs(self, drawn: DrawnCases) -> Iterator[Note]:
        hooks = self._runner.hooks
        for case, again in zip(drawn.cases, case_inputs(hooks, drawn.seed), strict=True):
            where = {"case": case.name, "seed": drawn.seed}
            inputs = [question.input for question in case.questions]
            if inputs != [self._runner.question(given).input for given in again.inputs]:
                yield Note("not_repeatable", where)
            for question in case.questions:
                if not hooks.is_valid(question.input):
                    yield Note("invalid_input", where | {"args": show(question.input.args)})

    def _run_references(self, drawn: DrawnCases) -> tuple[float, list[Note]]:
        """Run each within half the time and memory, so that a slower right program passes too."""
        runner = self._runner
        slowest, holes = 0.0, []
        for file, program in self._references.items():
            full = program.task.limits
            half = replace(full, cpu_seconds=full.cpu_seconds / 2, memory_mb=full.memory_mb // 2)
            for case in drawn.cases:
                run = run_case(runner, program, case, half, drawn.seed)
                slowest = max(slowest, *(each.outcome.cpu_seconds for each in run.judgements))
                if problem := run.shown.problem:
                    where = {"file": file.name, "case": case.name, "seed": drawn.seed}
                    holes.append(Note("reference_loses", where | problem.as_cause()))
                    break
        return slowest, holes

    def _best_constant(self, drawn: DrawnCases) -> tuple[float, str]:
        """The most that a program scores if each of its functions has only one answer.

        A function that is never given anything is left out, as its right answer is a constant.
        """
        hooks = self._runner.hooks
        total, answers = 0.0, []
        for function in hooks.lab.functions:
            own = [case for case in drawn.cases if case.questions[0].input.function == function]
            kind = kind_of(hooks.lab, function)
            if hooks.lab.interactor or all(
                kind.is_empty(q.input) for case in own for q in case.questions
            ):
                continue
            cases = [case for case in own if case.points]
            firsts = (case.questions[0] for case in cases)
            candidates = {repr((q.expected, q.written, q.status)): q for q in firsts}
            scores = {
                text: self._constant_points(kind, cases, answer)
                for text, answer in list(candidates.items())[:50]
            }
            if scores:
                best = max(scores, key=scores.__getitem__)
                total += scores[best]
                answers.append(show(candidates[best].written or candidates[best].expected, 60))
        return total, ", ".join(answers)

    def _constant_points(self, kind: Kind, cases: list[DrawnCase], answer: Question) -> float:
        hooks, credits = self._runner.hooks, dict.fromkeys((case.name for case in cases), 1.0)
        for case in cases:
            for question in case.questions:
                runs = (answer.expected,) * question.input.setup.runs
                outcome = Outcome(status=answer.status, written=answer.written, runs=runs)
                problem = effects_problem(hooks.lab, question, outcome) or kind.check(
                    hooks, question, answer.expected, outcome
                )
                credits[case.name] = min(credits[case.name], credit_despite(problem))
                if not credits[case.name]:
                    break
        return add_points(earned(hooks.lab, credits).values())

    @cached_property
    def _references(self) -> dict[Path, Program]:
        runner, lifetime = self._runner, self._runner.sandbox.resources
        return {file: runner.build_own(file, lifetime) for file in runner.solutions}


def same_in_other_interpreters(course: Course, lab: Lab, seed: int) -> bool:
    """Whether a seed gives one draw everywhere, which going by the order of a set spoils."""
    argv = [sys.executable, "-m", __name__, str(course.root), lab.id, str(seed)]
    digests = {_digest(lab, seed)}
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        done = subprocess.run(argv, cwd=PACKAGE.parent, env=environment, capture_output=True)
        if done.returncode:
            raise JudgeFault("system", {"detail": done.stderr.decode(errors="replace")[-300:]})
        digests.add(done.stdout.decode().strip())
    return len(digests) == 1


def _digest(lab: Lab, seed: int) -> str:
    return hashlib.sha256(
        repr([case.inputs for case in case_inputs(Hooks(lab), seed)]).encode()
    ).hexdigest()


if __name__ == "__main__":
    print(_digest(Course(Path(sys.argv[1])).labs([sys.argv[2]])[0], int(sys.argv[3])))
