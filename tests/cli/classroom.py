"""Grade a small made-up class with the real command, and read what it wrote."""

import csv
import json
import re

from tests.support import TWICE, labjudge, write

RIGHT = "def twice(n):\n    return 2 * n\n"
WRONG = "def twice(n):\n    return n + 2\n"

DRAWN = TWICE | {
    "testcases/twice.yaml": """\
        format: 1
        functions:
          twice: {params: {n: int}, returns: int}
        cases:
          - {name: drawn, generator: numbers, count: 3}
        """,
    "reference/twice/generators.py": """\
        def numbers(rng, count):
            return [[rng.randrange(3, 10**9)] for _ in range(count)]
        """,
}

THRICE = "def thrice(n):\n    return 3 * n\n"
TWO_LABS = TWICE | {
    "testcases/thrice.yaml": TWICE["testcases/twice.yaml"].replace("twice", "thrice"),
    "reference/thrice/solution.py": THRICE,
}

SECRET_INPUT, SECRET_ANSWER = "73519", "147038"
HIDDEN = TWICE | {
    "testcases/twice.yaml": f"""\
        format: 1
        functions:
          twice: {{params: {{n: int}}, returns: int}}
        cases:
          - {{name: shown, args: [1], visible: true}}
          - {{name: secret, args: [{SECRET_INPUT}]}}
        """,
}
TELLTALE = """\
import sys

def twice(n):
    if n > 1000:
        print("printed".upper(), n)
        print("logged".upper(), n, file=sys.stderr)
        raise KeyError("raised".upper() + str(n))
    return 2 * n
"""
TELLTALE_WORDS = (SECRET_INPUT, SECRET_ANSWER, "PRINTED", "LOGGED", "RAISED", "line 7", '"line":7')


class Graded:
    def __init__(self, done, out):
        self.status, self.stdout, self.stderr = done.returncode, done.stdout, done.stderr
        self.out = out

    @property
    def document(self):
        return json.loads((self.out / "results.json").read_bytes())

    @property
    def scores(self):
        with (self.out / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    @property
    def totals(self):
        return {student: row["total"] for student, row in self.scores.items()}

    @property
    def ran(self):
        """How many submissions a second run says that it ran."""
        return int(re.search(r"Submissions run: (\d+)", self.stdout)[1])

    @property
    def moves(self):
        return re.findall(r"(?m)^  (\S+)  (\S+)  (\S+) → (\S+)  \((.*)\)$", self.stdout)

    @property
    def index(self):
        return (self.out / "index.html").read_text(encoding="utf-8")

    def result(self, student, lab="twice"):
        results = self.document["results"]
        return next(each for each in results if (each["student"], each["lab"]) == (student, lab))

    def page(self, student):
        return (self.out / "students" / f"{student}.html").read_text(encoding="utf-8")


def course_with(folder, students, course=TWICE):
    return write(folder, course | {f"submissions/{name}": code for name, code in students.items()})


def grade(course, *flags, out="out"):
    return Graded(labjudge("grade", "--out", out, *flags, cwd=course), course / out)


def report(course, *flags, out="out"):
    return Graded(labjudge("report", "--out", out, *flags, cwd=course), course / out)


def sheet_in(out):
    """The score sheet that `export` reads from an output folder."""
    from judge.batch.export import stored_sheet
    from judge.batch.output_folder import OutputFolder

    with OutputFolder(out).stored_results() as stored:
        return stored_sheet(*stored)


def snapshot(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }
