"""The output folder. Everything is written aside first, and then moved into place."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.sandbox.interrupts import uninterrupted
from judge.sandbox.janitor import temporary_folder

SCORES, RESULTS, INDEX, STUDENTS = "scores.csv", "results.json", "index.html", "students"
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
def replacing(out: Path) -> Iterator[Path]:
    """Give a folder to write in. Its files replace those of `out` only if the block ends well."""
    out.mkdir(parents=True, exist_ok=True)
    with temporary_folder(out) as staging:
        (staging / STUDENTS).mkdir()
        yield staging
        with uninterrupted():
            _move_in(staging, out)


def _move_in(staging: Path, out: Path) -> None:
    (out / STUDENTS).mkdir(exist_ok=True)
    # First, as it is the one that a spreadsheet may hold open, and so refuse.
    os.replace(staging / SCORES, out / SCORES)
    pages = set(os.listdir(staging / STUDENTS))
    for page in pages:
        os.replace(staging / STUDENTS / page, out / STUDENTS / page)
    for name in (INDEX, RESULTS):
        os.replace(staging / name, out / name)
    for old in (out / STUDENTS).glob("*.html"):
        if old.name not in pages and old.is_file() and _OUR_MARK in old.read_bytes()[:500]:
            old.unlink()
