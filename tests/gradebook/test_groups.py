"""Every member gets the group's score, and a group's number gives nobody else a grade."""

import zipfile

import pytest

from tests import downloads
from tests.cli.classroom import RIGHT, WRONG, grade
from tests.gradebook.books import cells
from tests.gradebook.test_export import export, text
from tests.support import TWICE, write

GOOD, POOR = {"twice.py": RIGHT}, {"twice.py": WRONG}
WORKSHEET = """\
Identifier,Full name,Email address,Group,Grade,Maximum Grade
Participant 5,Ann Example,ann@example.edu,Team A,,3
Participant 6,Bob Sample,bob@example.edu,Team A,,3
Participant 7,สมชาย สมมติ,som@example.edu,Default group,,3
Participant 8,Di Dummy,di@example.edu,Team C,,3
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Twice (4567)
"Example, Ann",101,001,ann,A,
"Sample, Bob",102,002,bob,A,
"Dummy, Di",103,003,di,A,
"Fake, Flo",1,004,flo,A,
"""
GROUPS = "name,canvas_user_id,user_id,login_id,sections,group_name\n" + "".join(
    f'"{name}",{number},{id_},{name.split()[1].lower()},A,{group}\n'
    for name, number, id_, group in (
        ("Example, Ann", 101, "001", "Team 1"),
        ("Sample, Bob", 102, "002", "Team 1"),
        ("Dummy, Di", 103, "003", "Team 2"),
    )
)


def column(folder, header):
    titles, *rows = cells(text(folder / "out/book.csv"))
    return [row[titles.index(header)] for row in rows]


def feedback(folder):
    file = folder / "out/feedback-twice.zip"
    names = zipfile.ZipFile(file).namelist() if file.exists() else []
    return sorted(name.partition("_assign")[0] for name in names)


@pytest.fixture
def teams(tmp_path):
    entries = downloads.moodle({("7", "Team A"): GOOD, ("8", "Team B"): POOR})
    downloads.zipped(write(tmp_path, TWICE | {"book.csv": WORKSHEET}) / "all.zip", entries)
    return tmp_path


def test_a_moodle_groups_number_is_no_participants(teams):
    for flags in (["--roster", "book.csv"], []):
        graded = grade(teams, "all.zip", *flags)
        totals = {student.partition("@")[0]: each for student, each in graded.totals.items()}
        assert totals == {"ann": "3", "bob": "3", "som": "0", "di": "0", "8": "1"}
        assert "The work of the group Team A." in graded.page("bob@example.edu")
        assert "Team B (8)" in export(teams, "--gradebook", "book.csv")
        assert column(teams, "Grade") == ["3", "3", "0", "0"]
        assert feedback(teams) == ["Ann Example_5", "Bob Sample_6"]


def test_the_worksheet_alone_gives_members_their_score(teams):
    grade(teams, "all.zip")
    assert "If this is group work" in export(teams)
    assert "Given their group's score: 2" in export(teams, "--gradebook", "book.csv")
    assert (column(teams, "Grade"), feedback(teams)) == (["3", "3", "", ""], [])
    assert len(grade(teams, "all.zip", "--roster", "book.csv").totals) == 5


def test_a_name_in_another_alphabet_is_no_match(teams):
    write(teams, {"book.csv": WORKSHEET.replace(",Group,", ",Status,")})
    assert grade(teams, "all.zip", "--roster", "book.csv").totals["som@example.edu"] == "0"
    export(teams)
    assert feedback(teams) == []


def test_a_canvas_groups_members_get_its_score_and_never_a_zero(tmp_path):
    write(tmp_path, TWICE | {"book.csv": CANVAS, "groups.csv": GROUPS})
    downloads.zipped(tmp_path / "all.zip", {"team_1_101_9001_twice.py": RIGHT})
    alone = grade(tmp_path, "all.zip", "--roster", "book.csv")
    assert (alone.totals["001"], alone.totals["004"]) == ("3", "0")
    assert "--groups" in alone.stdout
    export(tmp_path, "--gradebook", "book.csv")
    assert column(tmp_path, "Twice (4567)") == ["3", "", "", ""]
    for flags in (["--roster", "book.csv", "--groups", "groups.csv"], []):
        graded = grade(tmp_path, "all.zip", *flags)
        assert graded.totals == {"001": "3", "002": "3", "003": "0", "004": "0"}
        export(tmp_path, "--gradebook", "book.csv")
        assert column(tmp_path, "Twice (4567)") == ["3", "3", "0", "0"]


def test_groups_can_be_corrected_and_a_members_own_work_stays_theirs(tmp_path):
    groups = "id,Team\nann,red\nbob,red\ncy,red\ndi,blue\n"
    files = {"submissions/red/twice.py": RIGHT, "submissions/cy/twice.py": WRONG}
    write(tmp_path, TWICE | files | {"groups.csv": groups})
    graded = grade(tmp_path, "--groups", "groups.csv")
    assert graded.totals == {"ann": "3", "bob": "3", "cy": "1", "di": "0"}
    write(tmp_path, {"groups.csv": groups.replace("bob,red", "bob,x").replace("blue", "red")})
    graded = grade(tmp_path, "--groups", "groups.csv")
    assert graded.totals == {"ann": "3", "bob": "0", "cy": "1", "di": "3"}
