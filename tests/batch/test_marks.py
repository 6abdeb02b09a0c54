"""Marks by hand, from a spreadsheet into every output."""

from datetime import datetime

import pytest
from openpyxl import Workbook

from judge.course.folder import Course
from judge.errors import UsageError
from judge.policy import Marks, MarksFile
from judge.scores.marks_file import read_marks
from tests.cli.classroom import RIGHT, WRONG, course_with, grade, report
from tests.downloads import blackboard, zipped
from tests.support import TWICE, labjudge, write

BANK = TWICE["testcases/twice.yaml"].rstrip() + "\n        rubric: %s\n"
MARKED = TWICE | {"testcases/twice.yaml": BANK % "{Style: 3, Explanation: {points: 2}}"}
POLICY = "labs:\n  twice:\n    marks: marks.csv\n"
HEAD = "Student ID,Style,Explanation,Comment\n"
RUBRIC = {"Style": 3, "Explanation": 2}


def column(graded, name="twice"):
    return [row[name] for row in graded.scores.values()]


def export(course):
    return labjudge("export", "--gradebook", "book.csv", cwd=course)


def test_a_class_is_graded_then_marked_then_exported(tmp_path):
    students = {"0066001/twice.py": RIGHT, "0066002/twice.py": WRONG}
    book = "id,twice (16)\n0066001,\n0066002,\n"
    course = course_with(tmp_path, students, MARKED | {"policy.yaml": POLICY, "book.csv": book})
    first = grade(course)
    assert "marks.csv is not there" in first.stdout and "marks by hand: 2" in first.stdout
    assert (column(first), column(first, "twice: raw score")) == (["", ""], ["3", "1"])
    assert first.status == 0 and column(first, "max") == ["8", "8"]

    write(course, {"marks.csv": HEAD + "66001,2.5,2,<b>Clear</b>\n66002,1,,\n9,1,1,\n"})
    assert "marks.csv has changed" in export(course).stderr
    second = report(course)
    assert (column(second), column(second, "twice: Style")) == (["7.5", ""], ["2.5", "1"])
    assert second.moves[0] == ("0066001", "twice", "3", "7.5", "the marks by hand changed")
    assert "row 4: no student has the id `9`" in second.stdout
    assert "&lt;b&gt;Clear" in second.page("0066001") and "2.5 / 3" in second.page("0066001")
    assert [each["final"] for each in second.document["marks"]] == [7.5, None]
    assert "still to come, so these cells are unchanged" in export(course).stdout
    assert (course / "out/book.csv").read_text() == "id,twice (16)\n0066001,15\n0066002,\n"

    (course / "marks.csv").unlink()
    changed = {"testcases/twice.yaml": BANK % "{Style: 4}", "submissions/0066002/twice.py": RIGHT}
    third = grade(write(course, changed))
    assert (third.ran, column(third), column(third, "max")) == (1, ["5.5", "4"], ["7", "7"])


def test_marks_take_the_late_penalty_yield_to_an_override_and_outlive_a_resubmission(tmp_path):
    policy = POLICY + "    deadline: 2026-08-28 23:59 +07:00\n    late: {flat: 50%}\n"
    policy += "    overrides: {bob: {score: 7, reason: Appeal}, cat: {add: 1, reason: Appeal}}\n"
    write(tmp_path, MARKED | {"policy.yaml": policy, "marks.csv": HEAD + "ann,3,2\ncat,1,0\n"})

    def graded(anns):
        work = {name: {"twice.py": RIGHT} for name in ("bob", "cat")} | {"ann": {"twice.py": anns}}
        zipped(tmp_path / "all.zip", blackboard(work, datetime(2026, 8, 29, 9)))
        return grade(tmp_path, "all.zip")

    first, second = graded(WRONG).scores, graded(RIGHT).scores
    assert [row["twice"] for row in first.values()] == ["3", "7", "3"]
    assert "raw 1 + 5, adjustment -3, final 3" in first["ann"]["notes"]
    assert second["ann"]["twice"] == "4" and "another submission" in second["ann"]["notes"]
    assert "another submission" not in first["ann"]["notes"] + second["cat"]["notes"]


def marks_in(folder, content, **named):
    file = write(folder, {"marks.csv": content}) / "marks.csv"
    return {row.person.id: row.marks for row in read_marks(MarksFile(file, **named), "ex", RUBRIC)}


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("id,style,EXPLANATION\na,1.5,2\nb,,-\n", {}),
        ("id;Style;Explanation\r\na;1,5;2\r\n".encode("utf-16"), {}),
        ("รหัสนิสิต,Style,Explanation\na,๑.๕,๒\n".encode("cp874"), {}),
        ("id,Style (10),Explanation\na,5,100%\n", {}),
        ("id,Style,Explanation\nMax,6,4\na,3,1/1\n".replace("Max", "Points possible"), {}),
        ("student,name,ex,other: Style,ex: Style,Explanation\na,A,9,3,1.5,2\n", {}),
        ("id,Style,Neatness,Explanation\na,0,1.5,2\n", {"columns": {"Style": "Neatness"}}),
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, content, named):
    assert marks_in(tmp_path, content, **named) == {"a": Marks({"Style": 1.5, "Explanation": 2})}


def test_a_workbook_has_a_sheet_for_each_section(tmp_path):
    book = Workbook()
    book.active.append(["id", "Attendance"])
    book.active.append(["a", 9])
    for student in "ab":
        sheet = book.create_sheet(student)
        sheet.append(["id", "Style", "Explanation", "Feedback"])
        sheet.append([student, 1, 2, "Good"])
    book.save(tmp_path / "marks.xlsx")
    rows = read_marks(MarksFile(tmp_path / "marks.xlsx"), "ex", RUBRIC)
    assert [(r.person.id, r.marks.total, r.marks.comment) for r in rows] == [
        ("a", 3, "Good"),
        ("b", 3, "Good"),
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEAD + "a,4,1\n", "row 2: `Style` has `4`. Write a number from 0 to 3"),
        (HEAD + "a,-1,1\n", "`Style` has `-1`"),
        (HEAD + "a,1,good\n", "`Explanation` has `good`"),
        (HEAD + "a,1/0,1\n", "`Style` has `1/0`"),
        ("id,Style\na,1\n", "no column is headed `Explanation`"),
        ("id,Style,Style,Explanation\na,1,2,1\n", "two columns are headed `Style`"),
    ],
)
def test_a_doubtful_sheet_is_refused(tmp_path, content, words):
    with pytest.raises(UsageError, match=words):
        marks_in(tmp_path, content)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"marks.csv": HEAD + "a,1,1\nA,2,1\n"}, "row 3: A is already named above"),
        ({"policy.yaml": POLICY.replace("marks.csv", "out/scores.csv")}, "Keep it outside"),
        (TWICE, "has no `rubric`"),
    ],
)
def test_marks_that_cannot_be_used_stop_the_run(tmp_path, files, words):
    course = course_with(tmp_path, {"a/twice.py": RIGHT}, MARKED | {"policy.yaml": POLICY} | files)
    refused = grade(course)
    assert refused.status == 2 and words in refused.stderr


@pytest.mark.parametrize(
    ("rubric", "words"),
    [
        ("{Style: 0}", "0.01"),
        ("{Style: 1, style: 2}", "given twice"),
        ("{Style: {deductions: {Untidy: 1}}}", "`points` is missing"),
        ("{Style: {points: 2, deductions: {Untidy: -1}}}", "0.01"),
    ],
)
def test_a_faulty_rubric_is_refused(tmp_path, rubric, words):
    with pytest.raises(UsageError, match=words):
        Course(write(tmp_path, TWICE | {"testcases/twice.yaml": BANK % rubric})).labs()
