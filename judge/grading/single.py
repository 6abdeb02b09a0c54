"""Check one file, for `check` and the pytest plugin."""

import random
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course.folder import Course, complete
from judge.course.manifest import is_handout
from judge.course.pool import pool_of
from judge.errors import UsageError
from judge.grading.examiner import Examiner
from judge.grading.grader import Grader
from judge.grading.pooled import PooledExaminer
from judge.i18n import _
from judge.intake.submission import Submission, read_file
from judge.languages.python.language import LIKELIEST_SCRIPT
from judge.results import Note, Result, without_hidden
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
    # Feedback runs the reference beside the program, and a handout has none.
    sandbox.hurry(LIKELIEST_SCRIPT, side_by_side=1 if is_handout(course.root) else 2)
    return sandbox


def check(handin: Handin, sandbox: Sandbox, seed: int) -> Result:
    """The result, as the student may see it."""
    lab, pool = handin.lab, pool_of(handin.lab)
    examiner = PooledExaminer(lab, sandbox, pool) if pool else Examiner(lab, sandbox)
    grader = Grader(examiner, examiner.set_paper(seed))
    student = Path(handin.submission.file).stem
    result = without_hidden(grader.grade(student, handin.submission, practise=True))
    if pool and pool.withheld_points is not None:
        withheld = Note("cases_withheld", {"points": pool.withheld_points})
        return replace(result, notes=[*result.notes, withheld])
    return result


def is_success(result: Result) -> bool:
    """Where cases are withheld, an example worth nothing may be the only sign of a fault."""
    withheld = any(note.code == "cases_withheld" for note in result.notes)
    return not result.has_fault if withheld else result.full_marks
