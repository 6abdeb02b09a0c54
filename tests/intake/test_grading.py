"""From a download to its scores, through the command."""

import csv
import json
import site
from contextlib import nullcontext

import pytest

from judge.cli import main
from judge.sandbox import runtime
from tests.downloads import SYSTEMS, TIME, blackboard, canvas, zip_bytes, zipped
from tests.support import TWICE, labjudge, write

RIGHT = "def twice(n):\n    return 2 * n\n"
WRONG = "def twice(n):\n    return 2\n"


def grade(folder, entries, *arguments):
    write(folder, TWICE)
    zipped(folder / "download.zip", entries)
    done = labjudge("grade", "download.zip", *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    with (folder / "out/scores.csv").open(encoding="utf-8-sig") as file:
        return done.stdout, {row["student"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_download_is_graded_and_names_stay_text(tmp_path, system):
    students = {
        ("101", "=1+1"): {"<b>.py": WRONG},
        ("102", "<b>สมมติ"): {"งาน.zip": zip_bytes({"a/twice.py": RIGHT, "../<b>": ""})},
        ("103", "Cy Example"): {"<b>.zip": "not a zip"},
    }
    printed, rows = grade(tmp_path, SYSTEMS[system](students))
    assert {id: row["total"] for id, row in rows.items()} == {"101": "1", "102": "3", "103": "0"}
    assert rows["101"]["name"] == ("" if system == "plain" else "'=1+1")
    assert "<b>.zip was not graded. The zip is damaged" in rows["103"]["notes"]
    assert (f"{system.title()} download. Students: 3." in printed) == (system != "plain")
    pages = [page.read_text() for page in (tmp_path / "out").rglob("*.html")]
    assert sum("&lt;b&gt;" in page for page in pages) == 4
    assert not any("<b>." in page or "<b>สมมติ" in page for page in pages)


def test_a_student_is_told_which_attempt_was_taken(tmp_path):
    later = blackboard({"ann": {"twice.py": RIGHT}}, TIME.replace(hour=23))
    _, rows = grade(tmp_path, blackboard({"ann": {"twice.py": WRONG}}) | later)
    assert rows["ann"]["total"] == "3"
    page = (tmp_path / "out/students/ann.html").read_text()
    assert "Of 2 attempts, the latest was taken: 2026-08-28 23:19." in page


def test_a_pattern_is_taken_from_the_command_line(tmp_path):
    _, rows = grade(tmp_path, {"Ann (007).py": RIGHT}, "--pattern", "{name} ({id})")
    assert (rows["007"]["name"], rows["007"]["total"]) == ("Ann", "3")


PEEPING = """\
def twice(n):
    file = "installed.py" if n == 1 else "unpacked/0"
    return 2 * n * open({packages!r} + "/" + file).read().startswith("#")
"""


@pytest.mark.parametrize(("confined", "score"), [(True, 1), (False, 3)])
def test_a_classmates_unpacked_file_cannot_be_read(tmp_path, monkeypatch, confined, score):
    """Even where the temporary folder lies among the packages, which programs may read."""
    packages = write(tmp_path / "site-packages", {"installed.py": "# installed"})
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(packages)])
    (unpacked := packages / "unpacked").mkdir()
    monkeypatch.setattr("judge.intake.download.temporary_folder", lambda: nullcontext(unpacked))
    course = write(tmp_path / "course", TWICE)
    students = {
        "1": {"twice.py": "# classmate"},
        "2": {"twice.py": PEEPING.format(packages=str(packages))},
    }
    download = zipped(tmp_path / "download.zip", canvas(students))
    remembered = (runtime.site_folders, runtime.python_folders)
    arguments = [str(download), "--course", str(course), "--out", str(tmp_path / "out"), "--jobs=1"]
    try:
        for each in remembered:
            each.cache_clear()
        assert main(["grade", *arguments, *(() if confined else ["--no-sandbox"])]) == 0
    finally:
        for each in remembered:
            each.cache_clear()
    results = json.loads((tmp_path / "out/results.json").read_text())["results"]
    assert results[1]["score"] == score
