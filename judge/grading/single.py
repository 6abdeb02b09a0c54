"""Check one file, for `check` and the pytest plugin."""

import random
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.course.folder import Course, complete
from judge.course.model import Lab
from judge.errors import UsageError
from judge.grading.examiner import Examiner
from judge.grading.grader import Grader
from judge.i18n import _
from judge.intake.submission import Submission, read_file
from judge.languages.python.language import LIKELIEST_SCRIPT
from judge.results import Result, without_hidden
from judge.sandbox.base import Sandbox, open_sandbox
from judge.suffixes import SUFFIXES, language_of


class Handin(Struct, frozen=True):
    lab: Lab
    submission: Submission


def new_seed() -> int:
    return random.SystemRandom().randrange(1, 1_000_000)


def find_labs(file: Path, course: Course, chosen: Sequence[str]) -> list[Handin]:
    """The labs that `file` answers."""
    if not file.is_file():
        raise UsageError(_("{file}: no such file. Give the file that you wrote.").format(file=file))
    if not language_of(file.name):
        suffixes = ", ".join(suffix for each in SUFFIXES.values() for suffix in each)
        message = _("{file}: this is not a kind of file that can be graded. Use one of: {names}.")
        raise UsageError(message.format(file=file, names=suffixes))
    labs = course.read_banks(chosen)
    submissions = read_file(file, labs, [part.resolve() for part in course.secrets[1:]])
    if not submissions:
        wanted = "; ".join(f"{lab.id}: {', '.join(lab.functions)}" for lab in labs)
        message = _(
            "{file}: no lab's function is in this file ({wanted}). Name its lab with --lab."
        )
        raise UsageError(message.format(file=file, wanted=wanted))
    return [Handin(complete(lab), submissions[lab.id]) for lab in labs if lab.id in submissions]


def hurried_sandbox(course: Course, confined: bool) -> Sandbox:
    """One that warms up while the banks are being read."""
    sandbox = open_sandbox(confined, course.secrets)
    sandbox.hurry(LIKELIEST_SCRIPT, side_by_side=2)  # Feedback runs two programs at once.
    return sandbox


def check(handin: Handin, sandbox: Sandbox, seed: int) -> Result:
    """The result, as the student may see it."""
    examiner = Examiner(handin.lab, sandbox)
    grader = Grader(examiner, examiner.set_paper(seed))
    student = Path(handin.submission.file).stem
    return without_hidden(grader.grade(student, handin.submission, practise=True))
