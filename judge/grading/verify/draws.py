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
from judge.course.draw import draw
from judge.course.folder import Course
from judge.errors import JudgeFault
from judge.grading.examiner import Examiner, Paper
from judge.grading.marking import judge_answer
from judge.grading.scoring import sit_case
from judge.i18n import speaking
from judge.languages.model import Outcome
from judge.languages.program import Program
from judge.languages.python.packages import check_installed
from judge.results import Note
from judge.sandbox.base import open_sandbox
from judge.sandbox.runtime import PACKAGE
from judge.values import show


class Bench(Struct, frozen=True):
    """What a worker needs to set itself up."""

    course: Course
    lab: Lab
    confined: bool
    language: str

    @contextmanager
    def examiner(self) -> Iterator[Examiner]:
        with speaking(self.language), open_sandbox(self.confined, self.course.secrets) as sandbox:
            yield Examiner(self.lab, sandbox)

    @contextmanager
    def open(self) -> Iterator[Callable[[int], "Checked"]]:
        with self.examiner() as examiner:
            yield _DrawChecker(examiner).check


class Checked(Struct, frozen=True):
    paper: Paper
    holes: list[Note]
    slowest_seconds: float = 0
    constant_points: float = 0


class _DrawChecker:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner

    def check(self, seed: int) -> Checked:
        examiner = self._examiner
        paper = examiner.set_paper(seed)
        if paper.fault:
            return Checked(paper, [paper.fault])
        try:
            if "python" in examiner.lab.languages:
                check_installed(examiner.lab.needed_packages)
            holes = [*self._check_inputs(paper)]
            slowest, failures = self._run_references(paper)
            points, answers = self._best_constant(paper)
        except JudgeFault as fault:
            return Checked(paper, [Note.of(fault)])
        if points > examiner.lab.max_score / 2:
            holes.append(
                Note("constant_scores", {"value": answers, "points": points, "seed": seed})
            )
        return Checked(paper, holes + failures, slowest, points)

    def _check_inputs(self, paper: Paper) -> Iterator[Note]:
        hooks = self._examiner.hooks
        for case, again in zip(paper.cases, draw(hooks, paper.seed), strict=True):
            where = {"case": case.name, "seed": paper.seed}
            if tuple(question.input for question in case.questions) != again.inputs:
                yield Note("not_repeatable", where)
            for question in case.questions:
                if not hooks.is_valid(question.input):
                    yield Note("invalid_input", where | {"args": show(question.input.args)})

    def _run_references(self, paper: Paper) -> tuple[float, list[Note]]:
        """Within half of the time and memory, so that a slower right program passes too."""
        examiner = self._examiner
        slowest, holes = 0.0, []
        for file, program in self._references.items():
            full = program.task.limits
            half = replace(full, cpu_seconds=full.cpu_seconds / 2, memory_mb=full.memory_mb // 2)
            for case in paper.cases:
                sitting = sit_case(examiner, program, case, half, paper.seed)
                slowest = max(slowest, *(each.outcome.cpu_seconds for each in sitting.attempts))
                if problem := sitting.shown.problem:
                    where = {"file": file.name, "case": case.name, "seed": paper.seed}
                    holes.append(Note("reference_loses", where | problem.as_cause()))
                    break
        return slowest, holes

    def _best_constant(self, paper: Paper) -> tuple[float, str]:
        """The most that a program scores if each of its functions has only one answer."""
        hooks = self._examiner.hooks
        total, answers = 0.0, []
        for function in hooks.lab.functions:
            cases = [
                c for c in paper.cases if c.points and c.questions[0].input.function == function
            ]
            candidates = {repr(c.questions[0].expected): c.questions[0].expected for c in cases}
            scores = {
                text: sum(
                    case.points
                    for case in cases
                    if not any(judge_answer(hooks, q, answer, Outcome()) for q in case.questions)
                )
                for text, answer in list(candidates.items())[:50]
            }
            if scores:
                best = max(scores, key=scores.__getitem__)
                total += scores[best]
                answers.append(show(candidates[best], 60))
        return total, ", ".join(answers)

    @cached_property
    def _references(self) -> dict[Path, Program]:
        examiner, lifetime = self._examiner, self._examiner.sandbox.resources
        return {file: examiner.build_own(file, lifetime) for file in examiner.solutions}


def same_in_other_interpreters(course: Course, lab: Lab, seed: int) -> bool:
    """A generator that goes by the order of a set repeats itself only within one interpreter."""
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
    return hashlib.sha256(repr(draw(Hooks(lab), seed)).encode()).hexdigest()


if __name__ == "__main__":
    print(_digest(Course(Path(sys.argv[1])).labs([sys.argv[2]])[0], int(sys.argv[3])))
