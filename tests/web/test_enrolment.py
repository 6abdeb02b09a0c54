"""The class changes during a term, and everyone's work stays theirs."""

import csv
import io

import pytest
from django.test import Client

from judge.web.models import Member
from judge.web.openings import openings_for
from judge.web.tokens import issue_token, owner_of
from tests.support import TWICE, write
from tests.web.site import PASSWORD, logged_in, opened, person
from tests.web.staff import RIGHT, SQUARE, Staff, rows, send, upload, words

MALI, DAO, KIT = "0066001,Mali Example", "0066002,Dao Sample", "0066003,Kit Madeup"


def roster(*lines):
    return upload("\n".join(["id,name,section", *lines]))


@pytest.fixture
def teacher(db, tmp_path, use_course):
    use_course(write(tmp_path, TWICE))
    for line, section in ((MALI, "1"), (DAO, "1"), (KIT, "2")):
        person(line[:7], name=line[8:], section=section)
    return Staff()


def user(line):
    return Member.objects.get(username=line[:7])


def scores(response):
    table = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    return {row["name"].split()[0]: (row["twice"], row["max"], row["notes"]) for row in table}


def test_an_import_waits_for_a_yes_and_for_a_class_that_is_still_the_same(teacher):
    opened("twice", section="1")
    page = teacher.ask("roster", file=roster(f"{MALI},2", f"{DAO},1", "0066004,New Example,1"))
    assert "1 Added 1 Moved" in words(
        page
    ) and f"{MALI.replace(',', ' ')} Section 1 Section 2" in rows(page)
    assert "lose it 0066001 Mali Example These students get it 0066004" in words(page)
    assert "Not in the file · Section 2 0066003" in words(page)
    assert (user(MALI).section, Member.objects.count()) == ("1", 4)

    Member.objects.filter(pk=user(MALI).pk).update(section="3")
    again = teacher.agree(page)
    assert "changed meanwhile" in words(again) and Member.objects.count() == 4
    teacher.agree(again, remove="2")
    assert (user(MALI).section, user(KIT).is_active, Member.objects.count()) == ("2", False, 5)
    assert "Section 3 → Section 2 The instructor" in words(teacher.get("person", user(MALI)))


def test_ids_that_lost_their_zeros_are_the_same_people(teacher):
    page = teacher.ask("roster", file=roster(f"{MALI[2:]},1", f"{DAO[2:]},1", f"{KIT[2:]},2"))
    assert "0 Added 0 Moved" in words(page) and "0 Not in the file" in words(page)
    teacher.agree(page)
    assert (
        Member.objects.filter(username__startswith="00").count() == Member.objects.count() - 1 == 3
    )


@pytest.mark.parametrize("same", [True, False])
def test_a_name_alone_is_asked_about(teacher, same):
    page = teacher.ask("roster", file=roster("x9,Mali Example,1", f"{DAO},1", f"{KIT},2"))
    assert "The same person?" in words(page)
    teacher.agree(page, **{"same": f"{user(MALI).pk} x9"} if same else {})
    assert Member.objects.filter(name="Mali Example").count() == (1 if same else 2)


def test_a_renamed_section_keeps_its_running_lab(teacher):
    opening = opened("twice", section="1")
    page = teacher.ask("roster", file=roster(f"{MALI},CS101 Sec 1", f"{DAO},CS101 Sec 1"))
    assert "Section 1 is renamed CS101 Sec 1" in words(page) and "lose it" not in words(page)
    teacher.agree(page)
    assert list(openings_for(user(MALI))) == [opening] and not openings_for(user(KIT))


def test_a_moved_student_keeps_her_work_and_her_grade(teacher, grade_queued):
    first = opened("twice", section="1")
    sent = send(user(MALI), first, RIGHT)
    grade_queued()
    teacher.post("clock", first, action="end")
    teacher.post(
        "roster", file=roster(f"{MALI},2", f"{DAO},1", f"{KIT},2", "0066004,New Example,1")
    )
    second = opened("twice", section="2")
    assert logged_in(user(MALI)).get(f"/submissions/{sent.pk}/").status_code == 200
    one, two = (scores(teacher.get("download", each, "scores.csv")) for each in (first, second))
    assert {name: row[0] for name, row in one.items()} == {"Mali": "3", "Dao": "0"}
    assert {name: row[0] for name, row in two.items()} == {"Mali": "3", "Kit": "0"}
    assert "section 1" in two["Mali"][2]


def test_a_lab_that_a_section_never_had_is_blank_for_it(teacher, tmp_path, grade_queued):
    write(tmp_path, {name.replace("twice", "other"): text for name, text in TWICE.items()})
    send(user(MALI), opened("twice", section="1"), SQUARE)
    grade_queued()
    opened("other", section="2")
    found = scores(teacher.get("course_scores", "csv"))
    assert found["Mali"][:2] == ("1", "3") and found["Kit"][0] == ""
    assert "twice" not in found["Kit"][2]


def test_a_removed_student_is_told_so_and_not_counted_and_returns_without_tokens(teacher):
    opening, token = opened("twice", section="1"), issue_token(user(MALI).account)
    send(user(MALI), opening, RIGHT)
    teacher.post("remove", students=user(MALI).pk)

    def log_in(password):
        return words(Client().post("/login/", {"username": MALI[:7], "password": password}))

    assert "no longer in this class" in log_in(PASSWORD) and "is wrong" in log_in("guess")
    assert "1 Students" in words(teacher.get("board", opening))
    assert "0 / 1" in words(teacher.get("home")) and "2 students" in words(teacher.get("people"))
    teacher.post("roster", file=roster(f"{MALI},1"))
    assert user(MALI).is_active and owner_of(token) is None
