"""The course as it is on disk now. What was opened from it is in `versions`."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course import group_hints
from judge.course.fingerprint import lab_fingerprint
from judge.course.folder import Course as Folder
from judge.course.folder import find_course
from judge.course.group_hints import GroupHint
from judge.course.lab_files import check_lab_files, files_below, read_statement
from judge.errors import UsageError
from judge.i18n import language
from judge.policy import Assignment
from judge.web.lab_check import missing_hooks
from judge.web.models import Course, Opening
from judge.web.versions import lab_of

_Stamp = tuple[tuple[Path, int, int], ...]
"""Each file's time and size, which tell when to read the course again."""


def folder_of(course: Course) -> Folder:
    return find_course(Path(course.folder) if course.folder else settings.SITE.course)


def added_secrets() -> frozenset[Path]:
    """What no graded code may read of the courses that the operator added."""
    folders = Course.objects.exclude(folder="").values_list("folder", flat=True)
    return frozenset(path for each in folders for path in Folder(Path(each)).secrets)


def labs_on_disk(course: Course) -> tuple[dict[str, Lab], dict[str, str]]:
    """By id, the labs that can be opened, and what is wrong with each of the others.

    A course that cannot be read at all is a UsageError.
    """
    root = folder_of(course).root
    return _read(root, _stamp(root), language())


def assignments_on_disk(course: Course) -> tuple[dict[Assignment, datetime | None], str]:
    """Those of the course's policy file, each with its deadline; or why that cannot be read."""
    from judge.batch.policies import USUAL_NAME
    from judge.scores.policy_file import read_policy

    try:
        file = folder_of(course).root / USUAL_NAME
        policies = read_policy(file, None).values() if file.is_file() else ()
    except UsageError as error:
        return {}, str(error)
    return {each.assignment: each.rules.deadline for each in policies if each.assignment}, ""


def is_stale(opening: Opening) -> bool:
    """Whether a rejudge would grade with other files than the opening has."""
    with suppress(UsageError):
        root = folder_of(opening.course).root
        lab = _read_banks(root, _stamp(root), language())[0].get(opening.lab)
        if lab and not opening.course.ended:
            return len({lab_fingerprint(each, hints=False) for each in (lab, lab_of(opening))}) > 1
    return False


def statement_of(opening: Opening) -> tuple[str, Path]:
    """The statement's Markdown, and the folder of its images.

    It changes no score, so a correction on disk shows at once, until the term ends.
    """
    opened = lab_of(opening)
    with suppress(UsageError, OSError):
        folder = lab_folder(opening)
        if not opening.course.ended and (text := read_statement(replace(opened, folder=folder))):
            return text, folder
    return read_statement(opened), opened.folder


def lab_folder(opening: Opening) -> Path:
    return folder_of(opening.course).root / "reference" / opening.lab


def group_hints_of(opening: Opening) -> list[GroupHint] | None:
    """They change no score either, so those on disk count at once. None if they cannot be read."""
    with suppress(UsageError, OSError):
        folder = lab_folder(opening)
        if folder.is_dir():
            return _group_hints(folder, _stamp_of(files_below(folder / group_hints.FOLDER)))
    return None


@lru_cache(64)
def _group_hints(folder: Path, _stamp: _Stamp) -> list[GroupHint]:
    return group_hints.read_group_hints(folder)


@lru_cache(64)
def _read(root: Path, stamp: _Stamp, language: str) -> tuple[dict[str, Lab], dict[str, str]]:
    labs, faults = _read_banks(root, stamp, language)
    faults = faults | missing_hooks(root, [*labs.values()])
    return {name: lab for name, lab in labs.items() if name not in faults}, faults


@lru_cache(64)
def _read_banks(
    root: Path, _stamp: _Stamp, _language: str
) -> tuple[dict[str, Lab], dict[str, str]]:
    labs, faults = Folder(root).read_each()
    for lab in labs:
        try:
            check_lab_files(lab)
        except UsageError as error:
            faults[lab.id] = error
    sound = {lab.id: lab for lab in labs if lab.id not in faults}
    return sound, {name: str(fault) for name, fault in faults.items()}


def _stamp(root: Path) -> _Stamp:
    return _stamp_of((*files_below(root / "testcases"), *files_below(root / "reference")))


def _stamp_of(files: Iterable[Path]) -> _Stamp:
    stamp = []
    for file in files:
        with suppress(OSError):
            status = file.stat()
            stamp.append((file, status.st_mtime_ns, status.st_size))
    return tuple(stamp)
