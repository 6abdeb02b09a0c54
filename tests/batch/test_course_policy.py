"""From a course system's download, a roster and a policy to the final scores."""

import os
from datetime import datetime, timezone

import pytest

from tests.cli.classroom import (
    RIGHT,
    THRICE,
    TWO_LABS,
    WRONG,
    course_with,
    grade,
    report,
    sheet_in,
    snapshot,
)
from tests.downloads import blackboard, canvas, gradescope, moodle, zipped
from tests.support import TWICE, write

FILES = {"twice.py": RIGHT}
TIMED = """\
timezone: Asia/Bangkok
grace: 15 min
late: {per_day: 10%, most: 50%}
labs:
  twice:
    deadline: 2026-03-02 23:59
"""
APPEAL = "labs:\n  twice:\n    overrides:\n      007: {score: 2.5, reason: <b>Appeal</b>}\n"


def test_raw_score_adjustment_and_final_score_are_in_every_output(tmp_path):
    times = {"ann": (3, 3, 0, 10), "bob": (3, 4, 1, 0), "cy": (3, 4, 1, 0), "di": (4, 1, 0, 0)}
    entries = {}
    for student, time in times.items():
        entries |= blackboard({student: FILES}, datetime(2026, *time))
    policy = f"{TIMED}    extensions: {{CY: 2 days, typo: excused}}\n"
    zipped(write(tmp_path, TWICE | {"rules.yaml": policy}) / "all.zip", entries)
    graded = grade(tmp_path, "all.zip", "--policy", "rules.yaml")
    assert graded.totals == {"ann": "3", "bob": "2.4", "cy": "3", "di": "1.5"}
    why = "Late by 1 day 1 h 1 min: 20% off."
    assert graded.scores["bob"]["notes"] == f"twice: raw 3, adjustment -0.6, final 2.4. {why}"
    assert "<td>3</td><td>-0.6</td><td><b>2.4</b></td>" in graded.page("bob")
    assert why in graded.page("bob")
    assert why in graded.index
    assert graded.result("bob")["score"] == 3
    adjusted = [(each["student"], each["final"]) for each in graded.document["adjustments"]]
    assert adjusted == [("bob", 2.4), ("di", 1.5)]
    finals = [row.scores["twice"].adjusted.final for row in sheet_in(graded.out).rows]
    assert finals == [3, 2.4, 3, 1.5]
    assert "rules.yaml:7: no student has the id `typo`" in graded.stdout
    write(tmp_path, {"rules.yaml": policy.replace("typo", "di")})
    again = grade(tmp_path, "all.zip")
    assert (again.ran, again.moves) == (0, [("di", "twice", "1.5", "3", "the policy changed")])
    assert "Raw score" not in again.page("di")


def test_a_time_with_its_own_zone_keeps_it(tmp_path):
    times = {
        n: datetime(2026, 3, 2, hour, tzinfo=timezone.utc) for n, hour in (("1", 16), ("2", 18))
    }
    write(tmp_path, TWICE | {"policy.yaml": TIMED})
    zipped(tmp_path / "all.zip", gradescope({"1": FILES, "2": FILES}, times))
    assert grade(tmp_path, "all.zip").totals == {"1": "3", "2": "2.7"}


def test_a_files_date_on_disk_makes_nobody_late(tmp_path):
    course = course_with(tmp_path, {"a.py": RIGHT}, TWICE | {"policy.yaml": TIMED})
    os.utime(course / "submissions/a.py", (2e9, 2e9))
    graded = grade(course)
    assert graded.totals == {"a": "3"}
    assert "No record of when it was handed in: 1" in graded.stdout


@pytest.fixture
def flagged(tmp_path):
    students = {"101": FILES, "102": FILES, "103": FILES}
    zipped(write(tmp_path, TWO_LABS) / "all.zip", canvas(students, late={"102", "103"}))
    return tmp_path


def test_a_flag_gets_the_flat_penalty_and_another_labs_rule_is_no_obstacle(flagged):
    policy = TIMED.replace("twice", "thrice")
    policy += "  twice: {grace: 0, late: {flat: 20%}, extensions: {103: excused}}\n"
    graded = grade(write(flagged, {"policy.yaml": policy}), "all.zip")
    assert graded.totals == {"101": "3", "102": "2.4", "103": "3"}


@pytest.mark.parametrize(
    ("rule", "cure"),
    [
        ("late: {per_hour: 1%}", "flat"),
        ("grace: 5 min", "grace: 0"),
        ("extensions: {102: 1 day}", "excused"),
    ],
)
def test_a_rule_that_needs_a_time_is_refused_before_anything_runs(flagged, rule, cure):
    policy = f"late: {{flat: 20%}}\nlabs:\n  twice:\n    deadline: 2026-03-02 12:00Z\n    {rule}\n"
    before = snapshot(write(flagged, {"policy.yaml": policy}))
    graded = grade(flagged, "all.zip")
    (message,) = graded.stderr.splitlines()
    assert (graded.status, graded.stdout, snapshot(flagged)) == (2, "", before)
    assert all(part in message for part in ("policy.yaml:5", "Canvas", "only whether", cure))


def test_no_kind_of_regrade_loses_an_override(tmp_path):
    students = {"007.py": WRONG, "008.py": RIGHT, "009.py": RIGHT}
    files = {"appeals.yaml": APPEAL, "other.yaml": "labs:\n  thrice:\n", "late/007.py": THRICE}
    course = course_with(tmp_path, students, TWO_LABS | files)
    first = grade(course, "--policy", "appeals.yaml")
    assert "Set by the instructor: &lt;b&gt;Appeal" in first.page("007")
    write(course, {"submissions/007.py": RIGHT})
    for flags in (["--seed", 9], ["late", "--policy", "other.yaml"], ["--fresh"]):
        assert grade(course, *flags).scores["007"]["twice"] == "2.5"
    (course / "submissions/007.py").unlink()
    (course / "appeals.yaml").unlink()
    last = grade(course)
    assert last.scores["007"]["twice"] == "2.5"
    assert "appeals.yaml is gone" in last.stdout
    ended = report(write(course, {"none.yaml": "format: 1\n"}), "--policy", "none.yaml")
    assert ended.moves == [("007", "twice", "2.5", "0", "the policy changed")]


def test_an_override_above_the_maximum_is_refused(tmp_path):
    files = TWICE | {"policy.yaml": APPEAL.replace("2.5", "25")}
    graded = grade(course_with(tmp_path, {"007.py": RIGHT}, files))
    assert graded.status == 2
    assert "policy.yaml:4: `twice` is out of 3" in graded.stderr


ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 7 (4567)
"Example, Ann",101,007,ann,A,
"=1+1",102,008,bob,A,
"""


def test_a_roster_lists_the_missing_and_the_unmatched_and_renames_without_regrading(tmp_path):
    write(tmp_path, TWICE | {"class.csv": ROSTER, "policy.yaml": APPEAL.replace("007", "101")})
    entries = canvas({("101", "Ann Example"): FILES, ("999", "Zed Example"): FILES})
    zipped(tmp_path / "all.zip", entries | {"readme.pdf": "?"})
    assert grade(tmp_path, "all.zip").totals == {"101": "2.5", "999": "3"}
    for flags in (["--roster", "class.csv"], []):
        graded = grade(tmp_path, "all.zip", *flags)
        assert (graded.ran, graded.moves) == (0, [])
        assert graded.totals == {"007": "2.5", "008": "0", "999": "3"}
        assert graded.scores["008"]["name"] == "'=1+1"
        assert "Not handed in: 1\n  twice: 008 (=1+1)" in graded.stdout
        for shown in (graded.stdout, graded.index):
            assert "Nobody on the roster matches" in shown
            assert "readme.pdf was not graded" in shown
        assert "roster" not in graded.page("999")
        assert sorted(os.listdir(graded.out / "students")) == ["007.html", "008.html", "999.html"]
    write(tmp_path, {"class.csv": ROSTER.replace(",102,", ",999,")})
    mended = grade(tmp_path, "all.zip", "--roster", "class.csv")
    assert (mended.ran, mended.totals) == (0, {"007": "2.5", "008": "3"})


def test_a_corrected_roster_takes_the_work_from_the_wrong_student(tmp_path):
    write(tmp_path, TWICE | {"class.csv": ROSTER})
    zipped(tmp_path / "all.zip", canvas({"101": FILES}))
    grade(tmp_path, "all.zip", "--roster", "class.csv")
    write(tmp_path, {"class.csv": ROSTER.replace(",101,", ",100,").replace(",102,", ",101,")})
    for flags in (["--roster", "class.csv"], []):
        assert grade(tmp_path, "all.zip", *flags).totals == {"007": "0", "008": "3"}
    assert ["101" in each.aliases for each in sheet_in(tmp_path / "out").rows] == [False, True]


def test_a_roster_does_not_make_one_late_student_the_whole_class(tmp_path):
    write(tmp_path, TWICE | {"class.csv": ROSTER, "late/007.py": RIGHT})
    grade(tmp_path, "late", "--roster", "class.csv")
    (tmp_path / "late/007.py").rename(tmp_path / "late/008.py")
    assert grade(tmp_path, "late", "--roster", "class.csv").totals == {"007": "3", "008": "3"}


WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission)
Participant 11,Ann Example,ann@example.edu,Submitted,,10,"Tuesday, 3 March 2026, 9:00 AM"
"""


def test_a_moodle_worksheets_time_is_remembered_and_never_guessed(tmp_path):
    write(tmp_path, TWICE | {"policy.yaml": TIMED, "sheet.csv": WORKSHEET})
    zipped(tmp_path / "all.zip", moodle({("11", "Ann Example"): FILES}))
    for flags in (["--roster", "sheet.csv"], []):
        assert [*grade(tmp_path, "all.zip", *flags).totals.values()] == ["2.7"]
    write(tmp_path, {"sheet.csv": WORKSHEET.replace("March", "Smarch")})
    refused = grade(tmp_path, "all.zip", "--roster", "sheet.csv", out="other")
    assert refused.status == 2
    assert "could not be read" in refused.stderr


def test_an_override_warns_when_the_maximum_changes_until_it_says_what_it_is_out_of(tmp_path):
    course = course_with(tmp_path, {"007.py": WRONG}, TWICE | {"policy.yaml": APPEAL})
    assert "to check" not in grade(course).stdout
    bank = course / "testcases/twice.yaml"
    bank.write_text(bank.read_text() + "  - {name: four, args: [4], points: 3}\n")
    for graded in (grade(course), report(course)):
        assert graded.totals == {"007": "2.5"}
        assert "was set when the lab was out of 3, and it is now out of 6" in graded.stdout
    mended = report(write(course, {"policy.yaml": APPEAL.replace("2.5", "2.5/3")}))
    assert mended.totals == {"007": "5"} and "to check" not in mended.stdout


def test_an_assigned_file_keeps_its_time(tmp_path):
    students = {"ann": {"ex1.py": "def double(n): pass", "ex2.py": RIGHT, "twice.py": WRONG}}
    write(tmp_path, TWO_LABS | {"policy.yaml": TIMED + "    files: {ann: ex3.py}\n"})
    zipped(tmp_path / "all.zip", blackboard(students, datetime(2026, 3, 3, 9)))
    mistyped = grade(tmp_path, "all.zip")
    assert mistyped.totals == {"ann": "0.9"} and "names the file ex3.py" in mistyped.stdout
    write(tmp_path, {"policy.yaml": TIMED + "    files: {ann: EX2.py}\n"})
    graded = grade(tmp_path, "all.zip")
    assert (graded.result("ann")["file"], graded.totals) == ("ex2.py", {"ann": "2.7"})


def test_a_spanish_january_is_on_time(tmp_path):
    sheet = WORKSHEET.replace(
        "Tuesday, 3 March 2026, 9:00 AM", "martes, 13 de enero de 2026, 21:19"
    )
    policy = TIMED.replace("2026-03-02", "2026-01-13")
    write(tmp_path, TWICE | {"policy.yaml": policy, "sheet.csv": sheet})
    zipped(tmp_path / "all.zip", moodle({("11", "Ann Example"): FILES}))
    graded = grade(tmp_path, "all.zip", "--roster", "sheet.csv")
    assert [(row["total"], row["notes"]) for row in graded.scores.values()] == [("3", "")]


def test_a_search_that_a_limit_cut_short_gives_no_zero(tmp_path):
    deep = "a/" * 20
    files = {f"ann/{deep}twice.py": RIGHT, "ann/setup.py": "", f"bob/{deep}x.py": ""}
    course = course_with(tmp_path, files | {"bob/twice.py": RIGHT})
    for graded in (grade(course), grade(course)):
        assert (graded.status, graded.totals) == (3, {"ann": "", "bob": "3"})
        assert "so there is no score yet. It is more than 16 folders deep." in graded.page("ann")
