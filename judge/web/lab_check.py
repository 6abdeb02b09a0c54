"""Try a lab's own code in a child process, so that the process which serves pages loads none.

The child is this module, run as a program. It needs no Django.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.bank.hooks import Hooks
from judge.bank.model import HookName, Lab
from judge.course.folder import Course, complete
from judge.course.lab_files import solution_files
from judge.errors import JudgeFault, UsageError
from judge.i18n import _, language, speaking
from judge.languages import base as languages
from judge.languages.registry import LANGUAGES
from judge.notes import Note
from judge.reports.wording import sentence
from judge.sandbox.cleanup import die_with_parent

TRY_SECONDS = 120
LOAD_SECONDS = 10
_FAULTS_OF_THE_LAB = ("hook_failed", "reference_failed")
"""What this machine lacks, such as a compiler, is for `missing_tools` to say."""


class _Job(Struct, frozen=True):
    root: str
    labs: list[str]
    seed: int | None
    """Without one, the hooks are only looked for."""
    secrets: list[str]
    language: str


def try_lab(root: Path, lab: str, seed: int, secrets: Sequence[Path]) -> None:
    """Raise UsageError if the lab's own code could not score a class on this seed."""
    job = _Job(str(root), [lab], seed, [*map(str, secrets)], language())
    faults = _in_child(job, TRY_SECONDS)
    if lab not in faults:
        message = _("The code in {folder} crashed, or did not end in {limit} s.")
        raise UsageError(message.format(folder=root / "reference" / lab, limit=TRY_SECONDS))
    if faults[lab]:
        raise UsageError(faults[lab])


def missing_hooks(root: Path, labs: Sequence[Lab]) -> dict[str, str]:
    """By lab, the fault of each bank that names a hook which is not there.

    Code that hangs or crashes is left for `try_lab` to report.
    """
    ids = [lab.id for lab in labs if _answer_hooks(lab) or any(e.generator for e in lab.entries)]
    faults = _in_child(_Job(str(root), ids, None, [], language()), LOAD_SECONDS) if ids else {}
    return {lab: fault for lab, fault in faults.items() if fault}


def missing_tools(lab: Lab) -> list[Note]:
    """For each of the lab's languages that this machine cannot run, what it lacks."""
    importlib.invalidate_caches()  # It may have been installed since the last refusal.
    missing = []
    for name in lab.languages:
        try:
            languages.language(name).installed(LANGUAGES[name].tool)
            languages.language(name).check_packages(lab.needed_packages)
        except JudgeFault as fault:
            missing.append(Note.of(fault))
    return missing


def _answer_hooks(lab: Lab) -> list[HookName]:
    return [hook for f in lab.functions.values() for hook in (f.reader, f.checker) if hook]


def _in_child(job: _Job, seconds: float) -> dict[str, str]:
    """Each lab's fault, or "", as far as the child came."""
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    # A file and not a pipe: a hook may print, or leave a process behind that holds the pipe open.
    with tempfile.TemporaryDirectory(prefix=".labjudge-", ignore_cleanup_errors=True) as folder:
        answers = Path(folder, "answers")
        answers.touch()
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(
                [sys.executable, "-m", __name__, answers],
                input=json.dumps(msgspec.to_builtins(job)).encode(),
                stdout=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | {"PYTHONPATH": path},
                timeout=seconds,
            )
        return dict(map(json.loads, answers.read_bytes().splitlines()))


def _main(answers: str) -> None:
    die_with_parent()
    job = msgspec.convert(json.load(sys.stdin), _Job)
    with speaking(job.language), open(answers, "ab", buffering=0) as file:
        for lab in job.labs:
            file.write(json.dumps([lab, _fault_of(lab, job)]).encode() + b"\n")


def _fault_of(name: str, job: _Job) -> str:
    try:
        lab = complete(Course(Path(job.root)).read_banks([name])[0])
        if lab.suite and lab.suite.fault:  # Without its tests, even its points are unknown.
            return sentence(lab.suite.fault)
        fault = None if job.seed is None else _score_solution(lab, job.seed, job.secrets)
    except UsageError as error:
        return str(error)
    except JudgeFault as error:
        fault = Note.of(error)
    return sentence(fault) if fault and fault.code in _FAULTS_OF_THE_LAB else ""


def _score_solution(lab: Lab, seed: int, secrets: Sequence[str]) -> Note | None:
    """Draw the scoring cases and, where hooks judge the answers, grade the solution with them."""
    # Imported here, as a child that only looks for hooks has a page waiting for it.
    from judge.audience import Audience
    from judge.grading.service import Grader
    from judge.intake.submission import read_course_program
    from judge.sandbox.choice import native_sandbox, open_sandbox

    hooks = Hooks(lab)
    judging = [hooks.find(name) for name in _answer_hooks(lab)]
    with open_sandbox(native_sandbox(), map(Path, secrets)) as sandbox:
        grader, solutions = Grader(lab, sandbox, seed), solution_files(lab)
        if grader.drawn.fault or not (judging and solutions):
            return grader.drawn.fault
        solution = read_course_program(solutions[0], lab)
        return grader.grade(solution, Audience.CLASS).judge_fault


if __name__ == "__main__":
    _main(sys.argv[1])
