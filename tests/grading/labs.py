"""Write a lab in a few lines, and grade programs on it."""

import textwrap
from contextlib import contextmanager
from itertools import count

from judge.i18n import speaking
from judge.reports import terminal
from tests.support import Judge, write

_SUFFIXES = {"python": "py", "java": "java", "cpp": "cpp"}


class Lab:
    def __init__(self, folder, judge):
        self.judge = judge
        self._folder = folder
        self._numbers = count()

    def grade(self, text, language="python", **helpers):
        files = {f"lab.{_SUFFIXES[language]}": text} | helpers
        return self.judge.grade(write(self._folder / f"student{next(self._numbers)}", files))

    def told(self, result, language="en"):
        """What the terminal shows."""
        with speaking(language):
            return "\n".join(terminal.report(result, terminal.Colours()))


def write_lab(folder, bank, solution=None, files=None):
    own = ({"solution.py": solution} if solution else {}) | (files or {})
    write(folder, {f"reference/lab/{name}": text for name, text in own.items()})
    return write(folder, {"testcases/lab.yaml": "format: 1\n" + textwrap.dedent(bank)})


@contextmanager
def open_lab(folder, bank, solution=None, files=None, confined=True):
    with Judge(write_lab(folder / "course", bank, solution, files), confined) as judge:
        yield Lab(folder, judge)


def problems(result):
    return [case.problem and case.problem.code for case in result.cases]
