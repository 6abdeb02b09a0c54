"""A class as a course system's zip, against the same download unpacked."""

import csv
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import right
from benchmarks.measure import Row
from benchmarks.scale import time_and_memory

STUDENTS = 3000


def compare(work: Path, students: int = STUDENTS) -> Iterator[Row]:
    download, unpacked = work / "download.zip", work / "unpacked"
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(students):
            name = f"ตัวอย่างสมมติ{number}_{10_000 + number}_{50_000 + number}_lab7-1.py"
            archive.writestr(name, f"# Student {number}\n{right(number)}")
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


def _graded(source: Path, students: int) -> tuple[float, float]:
    measured = time_and_memory(source)
    with open(f"{source}-out/scores.csv", encoding="utf-8-sig") as file:
        full = sum(row["total"] == row["max"] for row in csv.DictReader(file))
    assert full == students
    return measured
