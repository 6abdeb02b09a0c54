"""Several labs with one deadline, one total and one gradebook column."""

import zipfile
from datetime import datetime

from tests.cli.classroom import RIGHT, THRICE, TWO_LABS, WRONG, course_with, grade, report
from tests.downloads import blackboard, moodle, zipped
from tests.gradebook.books import book, cells
from tests.gradebook.test_export import export, text
from tests.support import write

SHEET = """\
timezone: Asia/Bangkok
assignments:
  week3:
    title: Week 3
    labs: [twice, thrice]
    deadline: 2026-08-28 23:59
    late: {flat: 50%}
"""
BOTH = {"twice.py": RIGHT, "thrice.py": THRICE}


def test_a_sheet_goes_into_moodles_one_column(tmp_path):
    write(tmp_path, TWO_LABS | {"policy.yaml": SHEET, "book.csv": book("moodle").encode()})
    students = {("101", "Ann Example"): {"twice.py": WRONG}, ("102", "Bob Sample"): BOTH}
    zipped(tmp_path / "all.zip", moodle(students))
    graded = grade(tmp_path, "all.zip", "--lab", "week3", "--roster", "book.csv")
    assert [row["week3"] for row in graded.scores.values()] == ["1", "3", "0"]
    assert [*graded.totals.values()] == ["1", "3", "0"]
    assert "Week 3" in graded.page("bob@example.edu")
    assert "mean 2 " in graded.index and "the mean of the raw scores is 3.5" in graded.index
    export(tmp_path, "--gradebook", "book.csv")
    assert [row[4] for row in cells(text(tmp_path / "out/book.csv"))[1:]] == ["4.17", "12.5", "0"]
    assert len(zipfile.ZipFile(tmp_path / "out/feedback-week3.zip").namelist()) == 2


def test_one_extension_covers_the_sheet_and_an_appeal_is_for_one_lab(tmp_path):
    policy = SHEET + "    extensions: {ann: 2 days}\n"
    policy += "labs:\n  twice:\n    overrides: {bob: {add: 1, reason: Appeal}}\n"
    entries = blackboard({"ann": BOTH, "bob": BOTH}, datetime(2026, 8, 29, 9))
    zipped(write(tmp_path, TWO_LABS | {"policy.yaml": policy}) / "all.zip", entries)
    graded = grade(tmp_path, "all.zip")
    assert [row["week3"] for row in graded.scores.values()] == ["6", "4"]
    assert "50% off. Changed by the instructor (+1): Appeal" in graded.page("bob")


def test_half_a_sheet_has_no_total(tmp_path):
    files = TWO_LABS | {"book.csv": "id,Week 3 (12)\na,\n"}
    course = course_with(tmp_path, {"a/twice.py": RIGHT, "a/thrice.py": THRICE}, files)
    grade(course, "--lab", "twice")
    half = report(write(course, {"policy.yaml": SHEET}))
    assert "`week3` has no total" in half.stdout and "week3" not in half.scores["a"]
    assert "--lab week3" in export(course, "--gradebook", "book.csv", status=2)
    assert "Did you mean `week3`" in grade(course, "--lab", "wek3").stderr
    grade(course, "--lab", "thrice")
    export(course, "--gradebook", "book.csv")
    assert text(course / "out/book.csv") == "id,Week 3 (12)\na,12\n"
