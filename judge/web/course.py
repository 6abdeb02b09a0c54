"""The course as it is on disk now. What was opened from it is in `versions`."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course.fingerprint import lab_fingerprint
from judge.course.folder import Course, find_course
from judge.course.lab_files import files_below, read_statement
from judge.errors import UsageError
from judge.web.models import Opening
from judge.web.versions import lab_of

_Stamp = list[tuple[str, int, int]]
_read: dict[Path, tuple[_Stamp, dict[str, Lab]]] = {}
_reading = threading.Lock()


def course() -> Course:
    return find_course(settings.SITE.course)


def labs() -> dict[str, Lab]:
    """By id. A fault in a bank is a UsageError."""
    found = course()
    stamp = _stamp(found.root)
    with _reading:
        if found.root not in _read or _read[found.root][0] != stamp:
            _read[found.root] = stamp, {lab.id: lab for lab in found.labs()}
        return _read[found.root][1]


def is_stale(opening: Opening) -> bool:
    """Whether a rejudge would grade with other files than the opening has."""
    with suppress(UsageError, KeyError):
        return lab_fingerprint(labs()[opening.lab]) != lab_fingerprint(lab_of(opening))
    return False


def statement_of(opening: Opening) -> str:
    """Markdown. It changes no score, so a correction shows at once, with no rejudge."""
    opened = lab_of(opening)
    with suppress(UsageError, OSError):
        if text := read_statement(replace(opened, folder=course().root / "reference" / opened.id)):
            return text
    return read_statement(opened)


def _stamp(root: Path) -> _Stamp:
    stamp = []
    for file in (*files_below(root / "testcases"), *files_below(root / "reference")):
        with suppress(OSError):
            status = os.stat(file)
            stamp.append((str(file), status.st_mtime_ns, status.st_size))
    return stamp
