"""Check one's own file, for `check` and the pytest plugin."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from msgspec import Struct

from judge.audience import Audience
from judge.bank.model import Lab
from judge.course.folder import Course, complete
from judge.course.manifest import is_handout
from judge.errors import UsageError
from judge.grading.service import Grader, Scored
from judge.i18n import _
from judge.intake.submission import Submission, read_file
from judge.languages.base import language
from judge.languages.registry import DEFAULT_LANGUAGE, LANGUAGES, language_of
from judge.results import Result
from judge.sandbox.base import Sandbox
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import SandboxName


class Answer(Struct, frozen=True):
    """A lab, and the file's submission to it."""

    lab: Lab
    submission: Submission


def find_labs(
    file: Path, course: Course, chosen: Sequence[str]
) -> tuple[list[Answer], list[UsageError]]:
    """The labs that `file` answers, and the faults of other banks, which it may answer too."""
    if not file.is_file():
        raise UsageError(_("{file}: no such file. Give the file that you wrote.").format(file=file))
    labs, faults = course.read_each(chosen)  # This makes the course's own languages known.
    if not language_of(file.name, headers=True):
        for fault in faults.values():
            raise fault
        suffixes = ", ".join(suffix for each in LANGUAGES.values() for suffix in each.suffixes)
        message = _("{file}: this is not a kind of file that can be graded. Use one of: {names}.")
        raise UsageError(message.format(file=file, names=suffixes))
    secrets = [part.resolve() for part in course.secrets[1:]]
    submissions = read_file(file, labs, secrets, alone=len(labs) + len(faults) == 1)
    for name, fault in faults.items():
        if chosen or not submissions or name.lower() in (file.stem.lower(), file.parent.name):
            raise fault
    for lab in labs if not submissions else ():
        if lab.hand_in and file.name in lab.provides:
            message = _(
                "{file}: the lab provides this file. Check the one that you write: {names}."
            )
            raise UsageError(message.format(file=file, names=", ".join(lab.hand_in)))
    if not submissions:
        wanted = "; ".join(f"{lab.id}: {', '.join(lab.hand_in or lab.functions)}" for lab in labs)
        message = _(
            "{file}: no lab's function is in this file ({wanted}). Name its lab with --lab."
        )
        raise UsageError(message.format(file=file, wanted=wanted))
    answers = [Answer(complete(lab), submissions[lab.id]) for lab in labs if lab.id in submissions]
    return answers, [*faults.values()]


def warm_sandbox(course: Course, sandbox_name: SandboxName | None) -> Sandbox:
    """Open a sandbox that warms up while the banks are being read."""
    sandbox = open_sandbox(sandbox_name, course.secrets)
    # Feedback runs the reference beside the program, and a handout has none.
    language(DEFAULT_LANGUAGE).warm_up(sandbox, 1 if is_handout(course.root) else 2)
    return sandbox


def score(answer: Answer, sandbox: Sandbox, seed: int) -> AbstractContextManager[Scored]:
    student = Path(answer.submission.file).stem
    return Grader(answer.lab, sandbox, seed).score(answer.submission, Audience.OWN_CHECK, student)


def check(answer: Answer, sandbox: Sandbox, seed: int) -> Result:
    with score(answer, sandbox, seed) as scored:
        return scored.explain()


def is_success(result: Result) -> bool:
    """Whether `check` ends with status 0.

    Where cases are withheld, an example worth nothing may be the only sign of a fault.
    """
    withheld = any(note.code == "cases_withheld" for note in result.notes)
    return not result.has_fault if withheld else result.full_marks
