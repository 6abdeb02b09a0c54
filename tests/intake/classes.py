"""Open a download, and read every student in it."""

from contextlib import ExitStack
from typing import NamedTuple

from judge.intake.download import describe, open_download
from judge.intake.students import Student
from judge.intake.submission import Submission, read_student
from tests.support import EXAMPLE

LABS = EXAMPLE.read_banks(())
BOARD = "def isBoardLegal(b):\n    return True\n"
OLD_BOARD = "def isBoardLegal(b):\n    return False\n"
MAZE = "def findShortestWay(maze, ball, hole):\n    return ''\n"
WORK = {"lab7.py": BOARD}


class Seen(NamedTuple):
    student: Student
    labs: dict[str, Submission]
    ungraded: list[tuple[str, str]]

    @property
    def files(self):
        return {lab: each.file for lab, each in self.labs.items()}

    @property
    def text(self):
        return self.labs["fifteen"].code.main.text

    @property
    def helpers(self):
        return {each.name: each.text for each in self.labs["fifteen"].code.helpers}

    @property
    def notes(self):
        return {note.code: note.params for note in self.labs["fifteen"].notes}


class Class(dict):
    """What was seen of each student, by id."""

    def __init__(self, source, pattern=None, labs=LABS):
        with ExitStack() as stack:
            download = open_download(source, labs, stack, pattern)
            self.system, self.line = download.system, describe(download)
            self.strays = {each.file: each.reason.code for each in download.strays}
            for student in download.students:
                assert student.paths and student.id not in self
                found, ungraded = read_student(student, labs, [])
                reasons = [(each.file, each.reason.code) for each in ungraded]
                self[student.id] = Seen(student, found, reasons)
