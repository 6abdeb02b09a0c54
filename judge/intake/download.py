"""Open what an instructor downloaded, and find the students in it."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.course.model import Lab
from judge.intake.students import Student, find_students
from judge.results import Ungraded
from judge.sandbox.janitor import temporary_folder

System = Literal["plain", "canvas", "moodle", "blackboard", "brightspace", "gradescope"]


class Download(Struct, frozen=True):
    system: System
    students: list[Student]
    strays: list[Ungraded]
    secrets: tuple[Path, ...]
    """Where the class's files lie, which no student's program may read."""


def open_download(
    source: Path, labs: Sequence[Lab], stack: ExitStack, pattern: str | None = None
) -> Download:
    folder = source
    left_out: list[Ungraded] = []
    if source.is_file() and source.suffix.lower() == ".zip":
        from judge.intake.archive import unpack

        folder, left_out = unpack(source, stack.enter_context(temporary_folder()))
    students, strays = find_students(folder, labs)
    return Download("plain", students, left_out + strays, (source, folder))
