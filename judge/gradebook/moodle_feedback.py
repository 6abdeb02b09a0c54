"""The zip from which Moodle gives each student their report as a feedback file."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

_FOLDER = re.compile(r"(.*)_(\d+)_assignsubmission_[a-z]+(_?)", re.DOTALL)


def folder_name(name: str, participant: str) -> str:
    """The folder that a participant would have in a download, had they handed in alone."""
    return f"{name}_{participant}_assignsubmission_file"


def entry_name(folder: str) -> str | None:
    """The feedback's name for a student's folder in the download; None if it is not Moodle's."""
    if not (found := _FOLDER.fullmatch(folder)):
        return None
    # Moodle takes whatever follows the first underscore for the participant's number.
    name = re.sub(r'[_\\/:*?"<>|\x00-\x1f\x7f]', " ", found[1]).lstrip(". ")
    name = name.encode(errors="replace")[:200].decode(errors="ignore") or "Participant"
    return f"{name}_{found[2]}_assignsubmission_file{found[3]}/feedback.html"


def write_feedback(target: Path, pages: Iterable[tuple[str, Path]]) -> None:
    """Write the zip, with each page under its `entry_name`."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, page in pages:
            archive.write(page, name)
