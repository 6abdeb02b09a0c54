"""Unscored runs of a program, within a budget."""

import time
from itertools import count

from msgspec.structs import replace

from judge.bank.model import Input
from judge.grading.examiner import Examiner
from judge.grading.marking import Attempt
from judge.languages.program import Program
from judge.sandbox.model import Limits

PLAIN_FAILURES = ("wrong_answer", "runtime_error")
"""Failures that do not depend on how fast or large the machine is."""
OUT_OF_BOUNDS = ("time_limit", "memory_limit", "output_limit")
_QUICK_SHARE = 0.15
_WALL_FACTOR = 30
"""On a busy machine, or with no warm parent, most of the time is not the program's own."""


def quick(limits: Limits) -> Limits:
    seconds = max(0.05, _QUICK_SHARE * limits.cpu_seconds)
    return replace(limits, cpu_seconds=seconds, sleep_seconds=seconds)


class Probe:
    """The budget counts the program's own time, so a busy machine seldom changes the feedback."""

    def __init__(self, examiner: Examiner, program: Program, seconds: float) -> None:
        self.examiner = examiner
        self.program = program
        self._limits = quick(program.task.limits)
        self._seconds = seconds
        self._deadline = time.monotonic() + _WALL_FACTOR * seconds
        self._nonces = count(1)

    @property
    def spent(self) -> bool:
        return self._seconds <= 0 or time.monotonic() > self._deadline

    def run(self, given: Input, limits: Limits | None = None) -> Attempt:
        question = self.examiner.question(given)
        limits = limits or self._limits
        attempt = self.examiner.attempt(self.program, question, limits, next(self._nonces))
        self._seconds -= attempt.seconds
        return attempt
