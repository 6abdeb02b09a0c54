"""Grade one submission in Gradescope's folders."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.audience import Audience
from judge.bank.model import Lab
from judge.course.folder import Course
from judge.errors import JudgeFault, UsageError
from judge.gradescope.report import Report, failure, report
from judge.grading.selftest import try_language
from judge.grading.service import Grader
from judge.i18n import _, speaking
from judge.intake.students import Student
from judge.intake.submission import cut_short, read_student
from judge.languages.base import language
from judge.notes import Note
from judge.reports.wording import heading, sentence
from judge.sandbox.choice import default_sandbox, native_sandbox, open_sandbox, why_no_sandbox
from judge.sandbox.model import SandboxName

SETTINGS, COURSE = "autograder.json", "course"


class Settings(Struct, frozen=True, kw_only=True):
    """What an autograder zip remembers from its export."""

    format: int = 1
    seed: int
    """Fixed here, so that handing in again never draws other cases."""
    allow_unconfined: bool
    language: str


def main(step: str, source: Path) -> int:
    """Run one step. It prints for the instructor; students see only the results file."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    settings = msgspec.json.decode((source / SETTINGS).read_bytes(), type=Settings)
    course, results = Course(source / COURSE), source.parent / "results" / "results.json"
    with speaking(settings.language):
        print(heading(course.root, settings.seed))
        try:
            if step == "rehearse":
                name = _sandbox_name(settings)
                try_labs(course, course.labs(), settings.seed, name)
                _warm_compilers(course, name)
                print(_("The autograder is ready."))
                return 0
            # This stands until there is a score, so that every way of failing says so.
            _write(results, failure())
            _write(results, _grade(course, source.parent / "submission", settings))
            return 0
        except JudgeFault as fault:
            print(sentence(Note.of(fault)))
        except (UsageError, OSError) as error:
            print(error)
    return 3


def try_labs(course: Course, labs: Sequence[Lab], seed: int, name: SandboxName | None) -> None:
    """Raise what would keep these labs from being graded."""
    with open_sandbox(name, course.secrets) as sandbox:
        for lab in labs:
            Grader(lab, sandbox, seed).scoring_inputs()


def _warm_compilers(course: Course, sandbox_name: SandboxName | None) -> None:
    """Each submission gets a new container, so what is not cached in the image is built anew."""
    with open_sandbox(sandbox_name, course.secrets) as sandbox:
        for name in sorted({name for lab in course.labs() for name in lab.needed_languages}):
            if not (problem := try_language(sandbox, name)):
                language(name).build_caches(sandbox)
            elif problem.code == "not_in_wasm":  # Answers in Python can still be graded.
                print(sentence(problem))
            else:
                raise problem.as_fault()


def _sandbox_name(settings: Settings) -> SandboxName | None:
    if settings.allow_unconfined:
        return native_sandbox()
    if not (reason := why_no_sandbox()):
        return default_sandbox()
    message = _(
        "Other people's code needs the sandbox, and there is none here: {reason}. To run it "
        "anyway, export again with --no-sandbox; it can then read the answers and change its score."
    )
    raise UsageError(message.format(reason=reason))


def _grade(course: Course, folder: Path, settings: Settings) -> Report:
    name = _sandbox_name(settings)
    labs, student = course.labs(), Student("student", (folder,))
    secrets = (*course.secrets, course.root.with_name(SETTINGS), folder)
    graded = []
    with open_sandbox(name, secrets) as sandbox:
        submissions, ungraded = read_student(student, labs, [])
        if len(submissions) < len(labs) and (cause := cut_short(ungraded)):
            return failure(cause)
        for lab in labs:
            grader = Grader(lab, sandbox, settings.seed)
            result = grader.grade(submissions.get(lab.id), Audience.RESUBMITTING, student.id)
            if fault := result.judge_fault:
                raise fault.as_fault()
            graded.append((lab, result))
    return report(graded, ungraded, name)


def _write(path: Path, content: Report) -> None:
    path.parent.mkdir(exist_ok=True)
    aside = path.with_suffix(".part")
    aside.write_bytes(msgspec.json.encode(content))
    aside.replace(path)
