"""Stored versions: an open lab's files, kept in the database so that all workers use the same."""

import io
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings

from judge.bank.model import Lab
from judge.course.folder import Course
from judge.course.lab_files import check_lab_files
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.registry import add_languages
from judge.web.lab_check import try_lab
from judge.web.limits import MB
from judge.web.models import LabVersion, Opening

MOST_MB = 200


class UnreadableVersion(UsageError):
    """A stored version that is damaged, or whose bank this release refuses."""


def store_version(course: Course, lab: str, try_on: int | None = None) -> str:
    """Store the lab as it is on disk, and give that version's digest. A fault is a UsageError.

    With a seed to `try_on`, the version's own code must work too. That takes a while, so no
    transaction may be open.
    """
    archive = _archive(course, lab)
    with _extracted(archive, settings.SITE.data / "labs") as copy:
        try:
            check_lab_files(Course(copy).read_banks([lab])[0])
            if try_on is not None:
                try_lab(copy, lab, try_on, (settings.SITE.data, *course.secrets))
        except UsageError as error:  # Name the instructor's file, and not its copy.
            raise UsageError(str(error).replace(str(copy), str(course.root))) from error
    digest = sha256(archive).hexdigest()
    LabVersion.objects.update_or_create(pk=digest, defaults={"archive": archive})
    try:
        _read(_folder(digest), digest, lab)
    except UnreadableVersion:  # It was unpacked before, and has been damaged since.
        shutil.rmtree(_folder(digest))
    return digest


def lab_of(opening: Opening) -> Lab:
    """The lab that this opening is graded with, whatever is on disk by now."""
    lab = _read(_folder(opening.version_id), opening.version_id, opening.lab)
    add_languages(lab.described)  # Another version may have described them otherwise.
    return lab


def course_of(opening: Opening) -> Path:
    """A course folder that holds only the opening's version of its lab."""
    lab_of(opening)
    return _folder(opening.version_id)


def version_fault(opening: Opening) -> str:
    """Why the opening's version cannot be read, or "" if it can."""
    try:
        lab_of(opening)
    except UnreadableVersion as error:
        return str(error)
    return ""


def readable(openings: Iterable[Opening]) -> list[Opening]:
    """The openings that a list can show."""
    return [opening for opening in openings if not version_fault(opening)]


def _archive(course: Course, lab: str) -> bytes:
    course.refuse_handout()
    files = course.files_of(course.read_banks([lab])[0])
    if sum(file.stat().st_size for file in files) > MOST_MB * MB:
        message = _("{folder}: a lab on the website may have {most} MB of files. Remove some.")
        raise UsageError(message.format(folder=course.root / "reference" / lab, most=MOST_MB))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.relative_to(course.root).as_posix())
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _folder(digest: str) -> Path:
    return Path(settings.SITE.data, "labs", digest[:20])


@contextmanager
def _extracted(archive: bytes, parent: Path) -> Iterator[Path]:
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as aside:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(Path(aside, "course"))
        yield Path(aside, "course")


@lru_cache(256)
def _read(root: Path, digest: str, lab: str) -> Lab:
    try:
        if not root.is_dir():
            with _extracted(LabVersion.objects.get(pk=digest).archive, root.parent) as copy:
                try:
                    os.rename(copy, root)
                except OSError:
                    if not root.is_dir():  # Else another process was quicker.
                        raise
        return Course(root).read_banks([lab])[0]
    except (UsageError, OSError, zipfile.BadZipFile, zlib.error) as error:
        message = _(
            "The stored version of `{lab}` cannot be read. Fix the lab in the course's folder, "
            "and rejudge it. {cause}"
        )
        raise UnreadableVersion(message.format(lab=lab, cause=error)) from error
