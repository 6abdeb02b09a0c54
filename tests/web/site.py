"""People and labs in the database of the `db` fixture."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.test import Client
from django.utils import timezone

from judge.web.models import FIRST_COURSE, Course, User
from judge.web.openings import open_lab
from tests.support import ROOT

PASSWORD = "a long test password"
RIGHT = (ROOT / "reference/fifteen/solution.py").read_bytes()
WRONG = (ROOT / "reference/fifteen/mistakes/blank_counted.py").read_bytes()


def main_course():
    return Course.objects.get_or_create(slug=FIRST_COURSE)[0]


def person(username, role="student", course=None, must_change_password=False, **fields):
    """A member of a course, by default the first. They keep the account that they have."""
    login = {
        "password": lambda: make_password(PASSWORD),
        "must_change_password": must_change_password,
    }
    login |= {"email": fields.get("email", ""), "language": fields.pop("language", "")}
    account, _new = User.objects.get_or_create(login, username=username)
    course = course or main_course()
    return course.members.create(account=account, username=username, role=role, **fields)


def opened(lab="fifteen", minutes_ago=1, course=None, **fields):
    start = timezone.now() - timedelta(minutes=minutes_ago)
    terms = {"start": start, "minutes": 45, "seed": 7} | fields
    return open_lab(course or main_course(), lab, **terms)


def logged_in(member, **options):
    client = Client(**options)
    client.force_login(member.account)
    return client
