"""Several courses and terms on one site."""

import re

import pytest
from django.contrib.auth import authenticate

from judge.web.client import Client
from judge.web.models import Course, Member, Opening, User
from tests.support import TWICE, labjudge, write
from tests.web.site import PASSWORD, logged_in, opened, person
from tests.web.staff import RIGHT, Staff, send, slips, upload, words


@pytest.fixture
def teacher(db):
    return Staff()


@pytest.fixture
def other(teacher, tmp_path):
    return Course.objects.create(slug="cs2", title="Data", folder=str(write(tmp_path, TWICE)))


def test_the_operator_adds_a_course_to_a_running_site(served, tmp_path):
    folder = write(tmp_path / "CS 2", TWICE)

    def courses(*flags):
        return labjudge("courses", "--data", served.data, *flags)

    assert "--instructor" in courses("--add", folder).stderr
    added = courses("--add", folder, "--instructor", "kit").stdout
    assert re.search(r"Password: \S+", added) and "/courses/cs-2/  CS 2" in added
    again = courses("--add", folder, "--instructor", "kit")
    assert again.returncode == 0 and "Password" not in again.stdout
    twin = courses("--add", write(tmp_path / "old" / "CS 2", TWICE), "--instructor", "kit")
    assert twin.returncode == 2 and "Another course has the id" in twin.stderr
    token = served.run("""
        from judge.web.tokens import issue_token
        course = Course.objects.get(slug="cs-2")
        opened(), opened("twice", course=course), person("ann")
        print(issue_token(person("ann", course=course).account))
        """)
    client = Client(served.url, token.strip())
    twice, fifteen = client.labs()
    assert (twice.lab, fifteen.lab) == ("twice", "fifteen")
    assert client.wait(client.send(twice, "a.py", RIGHT.encode(), "scored")).result["score"] == 3


def test_the_sites_address_leads_to_ones_course_or_to_the_list(other):
    browser = logged_in(person("ann", course=other))
    assert browser.get("/").url == "/courses/cs2/"
    opening = opened("twice", course=other)
    assert f'href="/courses/cs2/labs/{opening.pk}/"' in browser.get("/courses/cs2/").text
    assert browser.get("/courses/main/").url == browser.get("/courses/none/").url == "/"
    person("ann", "assistant")
    assert "Data Student main Assistant" in words(browser.get("/", follow=True))


def test_a_roster_finds_accounts_of_other_courses_but_not_a_strangers(teacher, other):
    for login, name in (("001", "Mali Example"), ("002", "Dao Sample"), ("x3", "Kit Madeup")):
        person(login, course=other, name=name, email=f"{login}@example.edu")
    file = "id,name,email\n001,Mali Example,\n002,Another Person,\n003,Kit Madeup,x3@example.edu\n"
    page = teacher.ask("roster", file=upload(file))
    assert "left out. If it is the same person, use Add a student. 002 Another" in words(page)
    teacher.agree(page)
    here = Member.objects.filter(course__slug="main", role="student").order_by("pk")
    assert list(here.values_list("username", "account__username")) == [
        ("001", "001"),
        ("003", "x3"),
    ]


@pytest.mark.parametrize("role", ["student", "instructor"])
def test_staff_cannot_take_over_a_login_that_opens_another_course(teacher, other, role):
    logged_in(person("kit", role, other, email="kit@example.edu"))
    assert not slips(teacher.post("add_person", username="kit", role="student"))
    here = Member.objects.get(course__slug="main", username="kit")
    assert teacher.post("reset_password", here).status_code == 403
    assert not slips(teacher.post("first_passwords", again="on"))
    form = {"username": "mine", "email": "me@example.edu", "role": "student", "is_active": "on"}
    teacher.post("edit_person", here, **form)
    teacher.post("roster", file=upload("id,name,email\nmine,Kit,again@example.edu\n"))
    assert authenticate(username="kit", password=PASSWORD).email == "kit@example.edu"
    Course.objects.filter(pk=other.pk).update(ended=True)
    assert bool(slips(teacher.post("reset_password", here))) == (role == "student")


def test_a_new_term_has_the_labs_and_team_and_the_old_one_stays(
    teacher, use_course, tmp_path, grade_queued
):
    use_course(write(tmp_path, TWICE))
    mali, _helper = person("001"), person("kit", "assistant")
    sent = send(mali, opened("twice", attempt_limit=4), RIGHT)
    grade_queued()
    assert "End them first" in words(teacher.post("course_settings", title="CS", ended="on"))
    teacher.post("clock", Opening.objects.get(), action="end")
    teacher.post("course_settings", title="CS", ended="on")
    assert "Three steps" in words(teacher.post("new_term", name="ภาคต้น 2570"))
    assert "started already" in words(teacher.post("new_term", name="Again"))

    new = Course.objects.get(previous__slug="main")
    assert {each.username for each in new.members.all()} == {"the-instructor", "kit"}
    assert teacher.client.get("/").url == new.address == "/courses/main-2570/"
    assert (
        'name="attempt_limit" value="4"'
        in teacher.client.get(f"{new.address}staff/open/?lab=twice").text
    )
    assert "3 / 3" in words(logged_in(mali).get(f"/submissions/{sent.pk}/"))
    assert User.objects.count() == 3
