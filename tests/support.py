"""Small courses, and ways to grade on them."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

from judge.audience import Audience
from judge.course.folder import Course
from judge.grading.service import Grader
from judge.intake.students import Student
from judge.intake.submission import read_student
from judge.sandbox.choice import open_sandbox

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLE = Course(ROOT)

TWICE = {
    "testcases/twice.yaml": """\
        format: 1
        functions:
          twice: {params: {n: int}, returns: int}
        limits: {cpu_seconds: 0.5, sleep_seconds: 0.5, memory_mb: 64, output_mb: 1, scratch_mb: 1}
        cases:
          - {name: one, args: [1], visible: true}
          - {name: two, args: [2], visible: true}
          - {name: three, args: [3], visible: true}
        """,
    "reference/twice/solution.py": "def twice(n):\n    return 2 * n\n",
}


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
    return folder


class Judge:
    """Grades a file, or a student's folder, on a course."""

    def __init__(self, course, confined=True, seed=1):
        self.course = course if isinstance(course, Course) else Course(course)
        self.labs = {lab.id: lab for lab in self.course.labs()}
        self.sandbox = open_sandbox(
            "landlock" if confined is True else confined or None, self.course.secrets
        )
        self.seed = seed
        self.graders = {}

    def grade(self, path, lab=None, practise=False):
        lab = lab or next(iter(self.labs))
        if lab not in self.graders:
            self.graders[lab] = Grader(self.labs[lab], self.sandbox, self.seed)
        others = [each for each in self.labs.values() if each.id != lab]
        submissions, _ = read_student(Student("s", (path,)), [self.labs[lab]], others)
        audience = Audience.OWN_CHECK if practise else Audience.CLASS
        return self.graders[lab].grade(submissions.get(lab), audience, "s")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sandbox.close()


def verdicts(result):
    return [case.verdict for case in result.cases]


def codes(result):
    return [note.code for note in result.notes]


def command(*arguments):
    return [sys.executable, "-m", "judge", *map(str, arguments)]


def environment(**changes):
    locale = dict.fromkeys(("LANGUAGE", "LC_ALL", "LC_MESSAGES"), "") | {"LANG": "C.UTF-8"}
    # The browser tests set this one for their own process.
    inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_ALLOW_ASYNC_UNSAFE"}
    return inherited | locale | {"PYTHONPATH": str(ROOT)} | changes


def labjudge(*arguments, cwd=None, **variables):
    return subprocess.run(
        command(*arguments),
        cwd=cwd,
        env=environment(**variables),
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
        timeout=600,
    )
