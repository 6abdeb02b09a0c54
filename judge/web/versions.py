"""An open lab's files are kept in the database, so all workers grade with the same ones."""

import io
import os
import tempfile
import zipfile
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings

from judge.bank.model import Lab
from judge.course.folder import Course
from judge.errors import UsageError
from judge.i18n import _
from judge.web.limits import MB
from judge.web.models import LabVersion, Opening

MOST_MB = 200


def keep(course: Course, lab: str) -> str:
    """Store the lab as it is now, and give the digest of that version."""
    (read,) = course.labs([lab])  # A fault is named in the instructor's file, not in our copy.
    files = course.files_of(read)
    if sum(file.stat().st_size for file in files) > MOST_MB * MB:
        message = _("{folder}: a lab on the website may have {most} MB of files. Remove some.")
        raise UsageError(message.format(folder=course.root / "reference" / lab, most=MOST_MB))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            entry = zipfile.ZipInfo(file.relative_to(course.root).as_posix())
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    digest = sha256(buffer.getvalue()).hexdigest()
    if not LabVersion.objects.filter(pk=digest).exists():
        LabVersion.objects.get_or_create(pk=digest, defaults={"archive": buffer.getvalue()})
    # Every list of labs reads the copy, so one that cannot be read must not be opened.
    _unpacked(settings.SITE.data / "labs", digest, lab)
    return digest


def lab_of(opening: Opening) -> Lab:
    """The lab that this opening is graded with, whatever is on disk by now."""
    return _unpacked(settings.SITE.data / "labs", opening.version_id, opening.lab)


@lru_cache(256)
def _unpacked(folder: Path, digest: str, lab: str) -> Lab:
    root = folder / digest[:20]
    if not root.is_dir():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stored = io.BytesIO(LabVersion.objects.get(pk=digest).archive)
        with tempfile.TemporaryDirectory(dir=folder) as aside, zipfile.ZipFile(stored) as archive:
            archive.extractall(Path(aside, "course"))
            try:
                os.rename(Path(aside, "course"), root)
            except OSError:
                if not root.is_dir():  # Else another process was quicker.
                    raise
    return Course(root).read_banks([lab])[0]
