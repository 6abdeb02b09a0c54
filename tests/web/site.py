"""People and labs in the database of the `db` fixture."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from judge.web.models import User
from judge.web.openings import open_lab
from tests.support import ROOT

PASSWORD = "a long test password"
RIGHT = (ROOT / "reference/fifteen/solution.py").read_bytes()
WRONG = (ROOT / "reference/fifteen/mistakes/blank_counted.py").read_bytes()


def person(username, role="student", **fields):
    user = User(username=username, role=role, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def opened(lab="fifteen", minutes_ago=1, **fields):
    start = timezone.now() - timedelta(minutes=minutes_ago)
    return open_lab(lab, **{"start": start, "minutes": 45, "seed": 7} | fields)


def logged_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client
