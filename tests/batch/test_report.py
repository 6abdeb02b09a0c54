"""`report`, and output folders that earlier releases wrote."""

import shutil

import pytest

from judge.scores.files import sheet_cells
from tests.cli.classroom import RIGHT, WRONG, Graded, course_with, grade, report, sheet_in, snapshot
from tests.support import FIXTURES, ROOT, TWICE, labjudge, write

STORED = FIXTURES / "stored"


def outputs(out):
    return {name: data for name, data in snapshot(out).items() if not name.startswith(".")}


def test_it_writes_what_grade_would_have_in_either_language(tmp_path):
    shutil.copytree(
        ROOT / "submissions",
        tmp_path / "class",
        ignore=lambda at, names: sorted(names)[4:] if at == str(ROOT / "submissions") else [],
    )
    flags = ("class", "--course", ROOT, "--seed", 2, "--lab", "fifteen", "--lab", "hanoi")
    english, thai = grade(tmp_path, *flags), grade(tmp_path, *flags, "--lang", "th", out="th")
    assert "<svg" in "".join(map(thai.page, thai.scores))
    before = outputs(english.out)
    shutil.rmtree(tmp_path / "class")
    assert report(tmp_path, "--lang", "th").status == 0
    assert outputs(english.out) == outputs(thai.out)
    report(tmp_path)
    assert outputs(english.out) == before


def test_values_that_json_would_alter_read_the_same_again(tmp_path):
    course = {
        "testcases/odd.yaml": """\
            format: 1
            functions:
              odd: {params: {pair: "tuple[int, int]"}, returns: "dict[int, float]"}
            cases:
              - {name: one, args: [[1, 2]], expected: {1: 2.0}, visible: true}
            """
    }
    code = "def odd(pair):\n    return {1: float('-inf')}\n"
    first = grade(course_with(tmp_path, {"a.py": code}, course))
    page = first.page("a")
    assert "(1, 2)" in page
    assert "{1: -inf}" in page
    assert report(tmp_path).page("a") == page


def test_it_runs_no_program_and_finds_the_course_from_elsewhere(tmp_path):
    course = course_with(
        tmp_path / "course", {"a.py": WRONG}, TWICE | {"reference/twice/statement.md": "Double it."}
    )
    grade(course)
    write(course, {"reference/twice/solution.py": "raise SystemExit", "submissions/a.py": RIGHT})
    again = report(tmp_path, out="course/out")
    assert (again.status, again.totals) == (0, {"a": "1"})
    assert "Double it." in again.page("a")


def test_without_results_it_says_so_and_makes_no_folder(tmp_path):
    done = report(tmp_path)
    assert (done.status, snapshot(tmp_path)) == (2, {})
    assert "labjudge grade" in done.stderr


@pytest.fixture
def old(tmp_path):
    """A course, with the output folder that release 0.1 wrote for it."""
    return shutil.copytree(STORED / "course-0.1", tmp_path / "course")


def listing(page, lab="twice"):
    return page.split(f'<pre class="code" id="{lab}-code"')[1].partition(">")[2].split("</pre>")[0]


def test_a_folder_from_before_the_ledger_opens_whole(old):
    was = Graded(labjudge("--help"), old / "graded")
    scores, document = was.scores, was.document
    listings = {student: listing(was.page(student)) for student in ("007", "มานี", "book")}
    again = report(old, out="graded")
    assert (again.status, again.moves, again.scores) == (0, [], scores)
    assert again.document["ungraded"] == document["ungraded"]
    for now, then in zip(again.document["results"], document["results"], strict=True):
        for case, old_case in zip(now.pop("cases"), then.pop("cases"), strict=True):
            assert case.items() >= old_case.items()
        assert now.items() >= then.items()
    assert {student: listing(again.page(student)) for student in listings} == listings


def test_it_can_be_exported_without_being_changed(old):
    before = snapshot(old)
    sheet = sheet_in(old / "graded")
    finals = {row.student: row.scores["twice"].adjusted.final for row in sheet.rows}
    assert finals == {"007": 3, "book": 1, "none": 0, "มานี": 1}
    assert [*sheet_cells(sheet)][1][:6] == ["007", "", 3, 3, 6, 6]
    assert snapshot(old) == before


def test_a_late_student_joins_it_and_a_regrade_lists_what_moved(old):
    write(old, {"late/new.py": RIGHT})
    late = grade(old, "late", "--lab", "twice", out="graded")
    assert late.totals == {"007": "6", "book": "1", "new": "3", "none": "0", "มานี": "1"}
    assert late.document["seed"] == 7
    write(old, {"submissions/มานี/งาน.py": RIGHT})
    again = grade(old, out="graded")
    assert again.moves == [("มานี", "twice", "1", "3", "first graded by an earlier release")]
    assert (again.totals["new"], len(again.document["ungraded"])) == ("3", 2)


def test_its_results_are_flagged_when_they_cannot_follow_the_bank(old):
    bank = TWICE["testcases/twice.yaml"].replace("name: one", "name: first")
    write(old, {"late/new.py": RIGHT, "testcases/twice.yaml": bank})
    late = grade(old, "late", out="graded")
    assert (late.status, late.scores["007"]["twice"]) == (0, "3")
    assert "Graded on other cases" in late.scores["007"]["notes"]
    assert "Graded on other cases" not in late.scores["new"]["notes"]


def test_a_ledger_of_format_1_still_opens(old):
    shutil.copytree(STORED / "ledger-format-1", old / "kept/.ledger")
    again = report(old, out="kept")
    assert (again.status, again.moves) == (0, [])
    rows = {student: (row["name"], row["twice"]) for student, row in again.scores.items()}
    assert rows == {
        "001": ("Ann Example", "2.7"),
        "002": ("Bob Example", "2.5"),
        "003": ("Cy Example", "0"),
        "004": ("Di Example", "0"),
    }
    write(old, {"late/004.py": RIGHT, "reference/twice/solution.py": WRONG})
    regraded = grade(old, "late", "--lab", "twice", out="kept")
    assert regraded.totals == {"001": "0.9", "002": "2.5", "003": "0", "004": "1"}
