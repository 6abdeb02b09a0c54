"""The output folder. Everything is written aside first, and then moved into place."""

import errno
import os
import re
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from judge.errors import UsageError
from judge.i18n import _
from judge.reports.wording import one_line
from judge.sandbox.janitor import temporary_folder

SCORES, RESULTS, INDEX, STUDENTS = "scores.csv", "results.json", "index.html", "students"
LEDGER, _LOCK = ".ledger", ".lock"
_OUR_MARK = b'<meta name="generator" content="labjudge">'


def page_names(students: Iterable[str]) -> list[str]:
    """A file name for each student that is safe, and apart from the others on any system."""
    names, taken = [], set()
    for student in students:
        stem = re.sub(r'[\\/:*?"<>|\x00-\x1f\x7f]', "_", student)
        stem = stem.encode()[:230].decode(errors="ignore")
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}~{copy}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Wait until no other command is using `out`. The lock ends with its holder, however it ends.

    A folder that was made only for the lock is removed again.
    """
    made = not out.exists()
    try:
        file = _take_lock(out)
    except OSError as error:
        message = _("{folder}: {reason}. Give --out a folder that you can write in.")
        raise UsageError(message.format(folder=out, reason=error.strerror)) from error
    try:
        yield
    finally:
        with file, suppress(OSError):  # Windows keeps an open file, which does no harm.
            (out / _LOCK).unlink()
            if made:
                out.rmdir()


def _take_lock(out: Path) -> BinaryIO:
    for attempt in count():
        out.mkdir(parents=True, exist_ok=True)
        file = (out / _LOCK).open("ab")
        # The last holder may have removed this file between our opening and our locking it.
        with suppress(FileNotFoundError):
            if _try_lock(file) and os.path.samestat(os.fstat(file.fileno()), os.stat(file.name)):
                break
        file.close()
        if attempt == 0:
            message = _("Another labjudge is using {folder}. Waiting for it to finish.")
            print(message.format(folder=one_line(str(out))), file=sys.stderr, flush=True)
        time.sleep(0.1)
    return file


def _try_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some network drives have no locks, and are still a place to write.
        return error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
    return True


@contextmanager
def staging_in(out: Path) -> Iterator[Path]:
    """A folder to write in, until `move_in`."""
    with temporary_folder(out) as staging:
        (staging / STUDENTS).mkdir()
        yield staging


def move_in(staging: Path, out: Path, pages: Collection[str]) -> None:
    """`pages` are all that the class has now, whether written in `staging` or left as they were."""
    (out / STUDENTS).mkdir(exist_ok=True)
    # First, as it is the one that a spreadsheet may hold open, and so refuse.
    os.replace(staging / SCORES, out / SCORES)
    # Before the new ones, of which one may differ from an old one only in letter case.
    for name in set(os.listdir(out / STUDENTS)).difference(pages):
        if name.endswith(".html") and _OUR_MARK in read_page(out / STUDENTS / name)[:500]:
            (out / STUDENTS / name).unlink()
    for page in os.listdir(staging / STUDENTS):
        os.replace(staging / STUDENTS / page, out / STUDENTS / page)
    for name in (INDEX, RESULTS):
        os.replace(staging / name, out / name)


def read_page(page: Path) -> bytes:
    try:
        return page.read_bytes()
    except OSError:
        return b""
