"""A class as a course system's zip, against the same download unpacked."""

import zipfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.classes import grade_right, right
from benchmarks.measure import Labjudge, Row, Workload, scores_in, time_and_memory, timed

STUDENTS = 3000


def compare(work: Path, students: int = STUDENTS) -> Iterator[Row]:
    download, unpacked = _write_zip(work, students), work / "unpacked"
    with zipfile.ZipFile(download) as archive:
        archive.extractall(unpacked)
    folder_time, _ = _graded(unpacked, students)
    zip_time, peak_mb = _graded(download, students)
    yield Row(
        f"A Canvas zip of {students:,} students against its folder",
        f"{zip_time:.1f} s against {folder_time:.1f} s",
        f"{zip_time / folder_time:.2f}x",
        "1.2x",
        zip_time <= 1.2 * folder_time,
    )
    what = "Memory for that zip: all processes' resident sets"
    yield Row(what, "sampled every 0.2 s", f"{peak_mb:.0f} MB", "300 MB", peak_mb < 300)


def workloads(work: Path, _versions: Sequence[Labjudge], size: int = 100) -> Iterator[Workload]:
    grade = partial(grade_right, submissions=_write_zip(work, size), size=size)
    yield timed(f"A Canvas zip of {size:,} students", grade)


def _write_zip(work: Path, students: int) -> Path:
    with zipfile.ZipFile(work / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            name = f"ตัวอย่างสมมติ{number}_{10_000 + number}_{50_000 + number}_lab7-1.py"
            archive.writestr(name, f"# Student {number}\n{right(number)}")
    return work / "download.zip"


def _graded(source: Path, students: int) -> tuple[float, float]:
    measured = time_and_memory(source)
    assert len(scores_in(Path(f"{source}-out"), "fifteen")) == students
    return measured
