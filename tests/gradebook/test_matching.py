"""Joining a download to a roster."""

from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.gradebook.matching import match
from judge.gradebook.roster import parse_roster
from judge.intake.download import Download
from judge.intake.students import Student
from judge.reports.wording import sentence
from tests.gradebook.books import DOWNLOAD_IDS, SYSTEMS, book
from tests.support import codes


def joined(roster, system, *students):
    """A student is an id, or an id and a name. Their one path is that id."""
    pairs = [each if isinstance(each, tuple) else (each, "") for each in students]
    found = [Student(id_, (Path(id_),), name=name) for id_, name in pairs]
    return match(parse_roster(roster.encode(), "class.csv"), Download(system, found, [], ()))


def whose(matched):
    return {each.id: each.paths[0].name if each.paths else None for each in matched.students}


@pytest.mark.parametrize("system", SYSTEMS)
def test_everyone_gets_a_row_and_a_stranger_is_kept(system):
    ann, bob = DOWNLOAD_IDS[system]
    students = (bob, "Bob Sample"), (ann, "Ann Example"), ("999", "Zed Nobody")
    matched = joined(book(system), system, *students)
    assert [*whose(matched).values()] == [ann, bob, None, "999"]
    assert (matched.strangers, matched.ambiguous) == (["999"], {})
    first, *_others, stranger = matched.students
    assert ann in (first.id, *first.aliases)
    assert (codes(first), codes(stranger)) == ([], ["not_on_roster"])


@pytest.mark.parametrize(
    ("system", "student"),
    [
        ("plain", "6630001021"),
        ("plain", "663-00010-21"),
        ("plain", "6630001021_Ann"),
        ("plain", "ann_example"),
        ("plain", "ANN.E@example.edu"),
        ("blackboard", "Ann.E"),
        ("gradescope", "6630001021@student.example.edu"),
        ("canvas", ("101", "exampleann")),
        ("moodle", ("101", "Example, Ann")),
        ("brightspace", ("35244", "Ms. Ann  EXAMPLE")),
    ],
)
def test_the_ways_in_which_a_download_names_somebody(system, student):
    roster = "id,name,email\n6630001021,Ann Example,ann.e@example.edu\n6630001022,Bob Sample,"
    ann, bob = joined(roster, system, student).students
    assert (ann.id, ann.name, len(ann.paths), bob.paths) == ("6630001021", "Ann Example", 1, ())


def test_thai_names_match_without_their_title_but_not_without_their_marks():
    roster = "id,name\n1,นายสมชาย สมมติ\n2,น.ส.นิด สมมติ"
    matched = joined(roster, "moodle", ("101", "สมชาย สมมติ"), ("102", "นัด สมมติ"))
    assert whose(matched) == {"1": "101", "2": None, "102": "102"}


@pytest.mark.parametrize(("listed", "handed_in"), [("123", "00123"), ("00123", "123")])
def test_leading_zeros_survive_whichever_side_lost_them(listed, handed_in):
    assert whose(joined(f"id\n{listed}", "plain", handed_in)) == {"00123": handed_in}


def test_ids_that_differ_only_in_zeros_are_different_people():
    matched = joined("id\n0123\n123", "plain", "0123", "00123")
    assert whose(matched) == {"0123": "0123", "123": None, "00123": "00123"}
    assert matched.ambiguous == {"00123": ["0123", "123"]}


NAMESAKES = "OrgDefinedId,Last Name,First Name,Alias\n#1,Example,Ann,{}\n#2,Example,Ann,{}\n"


def test_a_namesake_is_pointed_to_all_the_work_that_may_be_theirs():
    work = ("35244", "Ann Example"), ("35251", "Ann Example")
    for person in joined(NAMESAKES.format("", ""), "brightspace", *work).students[:2]:
        assert "35244, 35251" in sentence(person.notes[0])


def test_namesakes_are_never_guessed():
    matched = joined(NAMESAKES.format("", ""), "brightspace", ("35244", "Ann Example"))
    assert whose(matched) == {"1": None, "2": None, "35244": "35244"}
    assert matched.ambiguous == {"35244": ["1", "2"]}
    assert [codes(each) for each in matched.students] == [["maybe_theirs"]] * 2 + [
        ["ambiguous_match"]
    ]
    assert "Ann Example (1), Ann Example (2)" in sentence(matched.students[2].notes[0])


def test_an_alias_settles_only_its_own_student():
    students = ("35244", "Ann Example"), ("35245", "Ann Example")
    matched = joined(NAMESAKES.format("", "35244"), "brightspace", *students)
    assert whose(matched) == {"1": None, "2": "35244", "35245": "35245"}


def test_two_namesakes_for_one_row_both_stay_apart():
    matched = joined("id,name\n1,Ann Example", "moodle", ("7", "Ann Example"), ("8", "Ann Example"))
    assert whose(matched) == {"1": None, "7": "7", "8": "8"}
    assert codes(matched.students[1]) == ["match_taken"]


def test_an_exact_id_beats_a_looser_one():
    matched = joined("id\n6630001021", "plain", "6630001021 (copy)", "6630001021")
    assert whose(matched) == {"6630001021": "6630001021", "6630001021 (copy)": "6630001021 (copy)"}


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard"])
def test_a_namesake_with_another_of_the_systems_ids_is_somebody_else(system):
    bob = DOWNLOAD_IDS[system][1]
    assert joined(book(system), system, ("999", "Ann Example"), bob).strangers == ["999"]


def test_a_canvas_number_is_not_taken_for_anothers_student_id():
    roster = "Student,ID,SIS User ID\nAnn Example,101,102\nBob Sample,102,103"
    matched = joined(roster, "canvas", ("102", "samplebob"), ("103", "nobodyzed"))
    assert whose(matched) == {"102": None, "103": "102", "103~": "103"}


def test_an_id_and_a_name_that_disagree_are_an_ambiguity():
    matched = joined("id,name\n7,Ann Example\n8,Bob Sample", "moodle", ("7", "Bob Sample"))
    assert matched.ambiguous == {"7~": ["7", "8"]}


@pytest.mark.parametrize("roster", [book("moodle"), "id,name\n101,Ann Example\n102,Bob Sample"])
def test_a_groups_number_is_not_taken_for_a_students(roster):
    matched = joined(roster, "moodle", ("101", "Group A"), ("102", "Robert Sample"))
    assert [each.rstrip("~") for each in matched.strangers] == ["101"]
    assert [each.paths for each in matched.students[:2]] == [(), (Path("102"),)]


def test_a_name_in_another_alphabet_does_not_speak_against_an_id():
    assert whose(joined("id,name\n101,แอน ตัวอย่าง", "canvas", ("101", "exampleann"))) == {
        "101": "101"
    }


def test_only_the_assignments_own_worksheet_gives_times():
    own, other = (
        joined(book("moodle"), "moodle", (number, "Ann Example")).students[0]
        for number in ("101", "201")
    )
    assert (own.receipt.time, other.receipt.time) == (datetime(2026, 8, 28, 21, 19), None)
    assert other.paths


def test_a_time_that_cannot_be_read_is_noted():
    roster = book("moodle").replace("Friday, 28 August", "28 listopada")
    assert codes(joined(roster, "moodle", "101").students[0]) == ["unread_time"]


IDS = st.sampled_from(["1", "01", "2", "002", "3", "ann", "ann@example.edu", "12345 ann", "12345"])
NAMES = st.sampled_from(["", "Ann Example", "Example Ann", "Bob Sample"])


@given(
    st.dictionaries(IDS, NAMES, min_size=1), st.dictionaries(IDS, NAMES), st.sampled_from(SYSTEMS)
)
def test_nobody_and_no_work_is_lost_or_doubled_in_any_order(people, students, system):
    roster = "id,name,section\n" + "".join(f"{id_},{name},1\n" for id_, name in people.items())
    matched = joined(roster, system, *students.items())
    work = whose(matched)
    assert len(work) == len(matched.students)
    assert len(work) == len(people) + len(matched.strangers) + len(matched.ambiguous)
    assert sorted(filter(None, work.values())) == sorted(students)
    assert whose(joined(roster, system, *reversed(students.items()))) == work
