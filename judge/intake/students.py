"""Who is in the class, from a folder per student or a file per student."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.course.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import COPY_MARK, is_archive, is_clutter, readable_name
from judge.policy import Receipt
from judge.results import Note, Ungraded
from judge.suffixes import language_of


class Student(Struct, frozen=True):
    id: str
    paths: tuple[Path, ...]
    """Their folder, or their own files in the class's folder."""
    name: str = ""
    """As the download spells it, if it does."""
    receipt: Receipt = Receipt()
    notes: tuple[Note, ...] = ()
    """What was chosen for them, such as the latest of several attempts."""
    aliases: tuple[str, ...] = ()
    """Their other ids in the download, such as an email address."""
    origin: str = ""
    """Their folder's name in a Moodle download, by which Moodle takes feedback back."""


def find_students(folder: Path, labs: Sequence[Lab]) -> tuple[list[Student], list[Ungraded]]:
    """The students in order of id, and the files that belong to none."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        message = _("{folder}: {reason}. Give a folder or zip of submissions.")
        raise UsageError(message.format(folder=folder, reason=error.strerror)) from error
    names = "|".join(re.escape(name) for lab in labs for name in (lab.id, lab.file))
    # As in `6630001021_lab7 (1).py` and `lab7_6630001021.py`.
    lab_part = re.compile(
        rf"(?<=.)[-_ ](?:{names})(?:{COPY_MARK})?$|^(?:{names})[-_ ](?=\d)", re.IGNORECASE
    )
    paths: dict[str, list[Path]] = {}
    strays = []
    for entry in entries:
        name = readable_name(entry.name)
        if is_clutter(name):
            continue
        if entry.is_dir():
            paths.setdefault(name, []).append(Path(entry))
        elif language_of(name):
            paths.setdefault(lab_part.sub("", Path(name).stem), []).append(Path(entry))
        else:
            strays.append(Ungraded("", name, Note("archive" if is_archive(name) else "stray")))
    if not paths:
        message = _("{folder} has no submissions. Put one folder or file per student in it.")
        raise UsageError(message.format(folder=folder))
    return [Student(name, tuple(paths[name])) for name in sorted(paths)], strays
