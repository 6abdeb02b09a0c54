import pytest
from django.contrib.auth import authenticate
from django.test import Client

from judge.web.models import Member, User
from judge.web.tokens import issue_token, owner_of
from tests.gradebook.books import book, cells, workbook
from tests.web.site import PASSWORD, logged_in, person
from tests.web.staff import Staff, rows, slips, upload, words

ROSTER = "id,name,section\n001,Mali Example,1\n002,ต้นกล้า ตัวอย่าง,1\n003,Dao Example,2\n"
CLASS = [("001", "Mali Example", "1"), ("002", "ต้นกล้า ตัวอย่าง", "1"), ("003", "Dao Example", "2")]


@pytest.fixture
def teacher(db):
    return Staff()


def students():
    active = Member.objects.filter(role="student", is_active=True).order_by("username")
    return list(active.values_list("username", "name", "section"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("class.csv", ROSTER),
        ("class.csv", ("Programming 1\n\n" + ROSTER.replace(",", ";")).encode("utf-16")),
        ("class.xlsx", workbook(cells(ROSTER))),
    ],
    ids=["plain", "as saved by hand", "xlsx"],
)
def test_a_roster_becomes_accounts_that_have_no_password(teacher, name, content):
    page = teacher.post("roster", file=upload(content, name))
    assert students() == CLASS
    assert "Added: 3. Changed: 0. Removed: 0." in words(page)
    assert not any(
        each.account.has_usable_password() for each in Member.objects.filter(role="student")
    )


def test_a_second_roster_updates_and_removes_only_when_told(teacher):
    teacher.post("roster", file=upload(ROSTER))
    passwords = slips(teacher.post("first_passwords"))
    page = teacher.post("roster", file=upload("id,name\n001,Mali Renamed\n004,New\n"), section="1")
    assert "Added: 1. Changed: 1. Removed: 0." in words(page)
    assert students() == [("001", "Mali Renamed", "1"), *CLASS[1:], ("004", "New", "1")]
    assert authenticate(username="001", password=passwords["001"])
    leaver = Member.objects.get(username="002")

    teacher.post("remove", students=f"{leaver.pk} {teacher.user.pk} x")
    assert [each[0] for each in students()] == ["001", "003", "004"]
    assert (
        Client().post("/login/", {"username": "002", "password": passwords["002"]}).status_code
        == 200
    )
    teacher.post("roster", file=upload(ROSTER))
    assert authenticate(username="002", password=passwords["002"])


def test_another_systems_export_finds_the_same_people(teacher):
    teacher.post("roster", file=upload(book("plain")))
    teacher.post("roster", file=upload(book("moodle")))
    assert [each[0] for each in students()] == ["0066001", "0066002", "0066003"]
    assert Member.objects.get(username="0066001").aliases == ["ann@example.edu", "101"]


def test_a_roster_does_not_touch_the_teaching_team(teacher):
    page = teacher.ask("roster", file=upload("id,name\nTHE-INSTRUCTOR,Other\n001,Mali\n"))
    teacher.agree(page)
    teacher.user.refresh_from_db()
    assert (teacher.user.role, teacher.user.name) == ("instructor", "The instructor")
    assert students() == [("001", "Mali", "")]
    assert "left as they are the-instructor" in words(page)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,Mali Example\n1,Dao Sample\n", "also in row 2"),
        ("id,name\n", "lists no students"),
        ("", "empty"),
        ("x" * (10 * 1024 * 1024 + 1), "larger than 10 MB"),
    ],
    ids=["one id twice", "only a header", "empty", "too large"],
)
def test_a_bad_roster_is_explained_and_imports_nobody(teacher, content, message):
    page = teacher.post("roster", file=upload(content))
    assert (page.status_code, students()) == (400, [])
    assert message in words(page)


def test_first_passwords_are_made_once_and_must_be_changed(teacher):
    teacher.post("roster", file=upload(ROSTER))
    page = teacher.post("first_passwords", section="1")
    first = slips(page)
    assert page["Cache-Control"] == "no-store"
    assert list(first) == ["001", "002"] and first["001"] != first["002"]
    assert first["001"] not in repr(list(User.objects.values()))
    assert list(slips(teacher.post("first_passwords"))) == ["003"]
    assert "none was made" in words(teacher.post("first_passwords"))

    student = Client()
    landed = student.post("/login/", {"username": "001", "password": first["001"]}, follow=True)
    assert landed.request["PATH_INFO"] == "/password/"
    User.objects.filter(username="001").update(must_change_password=False)
    again = slips(teacher.post("first_passwords", again="on"))
    assert list(again) == ["002", "003"]
    assert not authenticate(username="002", password=first["002"])
    assert authenticate(username="002", password=again["002"])


def test_a_reset_ends_the_old_password_logins_tokens_and_lockout(db):
    student = person("001")
    session, token, guesser = logged_in(student), issue_token(student.account), Client()
    answers = [guesser.post("/login/", {"username": "001", "password": "x"}) for _ in range(20)]
    assert answers[-1].status_code == 429
    new = slips(Staff("assistant").post("reset_password", student))["001"]
    assert session.get("/").url.startswith("/login/")
    assert owner_of(token) is None
    assert not authenticate(username="001", password=PASSWORD)
    assert guesser.post("/login/", {"username": "001", "password": new}).status_code == 302


def test_an_assistant_is_added_with_a_first_password(teacher):
    assert "Override a score, or rejudge - ✓" in rows(teacher.get("add_person", role="assistant"))
    password = slips(teacher.post("add_person", username=" kit ", role="assistant"))["kit"]
    kit = authenticate(username="kit", password=password)
    assert (kit.memberships.get().role, kit.must_change_password) == ("assistant", True)
    assert "has this username already" in words(teacher.post("add_person", username="KIT"))


def test_an_instructor_cannot_lock_themselves_out(teacher):
    teacher.post("edit_person", teacher.user, username="me", name="Me", role="student")
    teacher.user.refresh_from_db()
    assert (teacher.user.name, teacher.user.role) == ("Me", "instructor")
    assert teacher.user.is_active


def test_a_long_list_has_pages_and_a_search(teacher):
    lines = "".join(f"{number:04},Student {number},{number % 2}\n" for number in range(301))
    teacher.post("roster", file=upload("id,name,section\n" + lines))
    assert len(rows(teacher.get("people"))) == 300
    assert rows(teacher.get("people", page=2)) == ["Student 300 0300 0 No password yet -"]
    assert len(rows(teacher.get("people", q="student 29\0", section="1", page="x"))) == 6


def test_names_stay_text(teacher):
    pages = [teacher.ask("roster", file=upload("id,name,section\n<u>1,<u>Mali,<u>A\n"))]
    teacher.agree(pages[0])
    pages += [teacher.get("first_passwords"), teacher.post("first_passwords")]
    pages += [teacher.get("people", q='"><u>'), teacher.get("open_new", lab="fifteen")]
    student = Member.objects.get(role="student")
    pages += [teacher.get("person", student), teacher.get("edit_person", student)]
    assert all("&lt;u&gt;" in page.text and "<u>" not in page.text for page in pages)
