"""A room never waits: not for slow clients, and not for a lab that cannot be graded."""

import socket
from contextlib import ExitStack
from textwrap import dedent
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from django.conf import settings
from msgspec.structs import replace

from judge.web.models import Opening
from tests.support import TWICE, write
from tests.web.staff import Staff, words

HALVES = (
    b"GET /login/ HTTP/1.1\r\nHo",
    b"POST /login/ HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken=" + b"a" * 32 + b"\r\n"
    b"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 90000\r\n\r\n--b\r\n",
)
TIMES = {"minutes": 45, "time_zone": "UTC", "counts": "best"}
BANK = "testcases/twice.yaml"


def test_uploads_that_stop_halfway_hold_up_nobody(served):
    address = urlsplit(served.url)
    with ExitStack() as stack:
        for half in HALVES * 100:
            stalled = socket.create_connection((address.hostname, address.port))
            stack.enter_context(stalled).sendall(half)
        for _each in range(5):
            with urlopen(f"{served.url}/login/", timeout=25) as answer:
                assert b"Log in" in answer.read()


@pytest.fixture
def open_with(db, tmp_path, use_course):
    teacher = Staff()

    def open_lab(keys, **more):
        use_course(write(tmp_path, TWICE | {BANK: dedent(TWICE[BANK]) + keys}))
        return words(teacher.post("open_new", query="?lab=twice", **TIMES, **more))

    return open_lab


def test_a_lab_whose_package_is_missing_is_refused(open_with, monkeypatch):
    keys = "languages: [python]\npackages: [not_installed_here]\n"
    page = open_with(keys, anyway="on")
    assert "pip install not_installed_here" in page and "Open it anyway" not in page
    assert not Opening.objects.exists()
    monkeypatch.setattr(settings, "SITE", replace(settings.SITE, grades=False))
    open_with(keys)  # The workers may have it.
    assert Opening.objects.exists()


def test_a_lab_that_lacks_one_compiler_of_several_asks_first(open_with, monkeypatch):
    monkeypatch.setenv("PATH", "")
    page = open_with("languages: [python, cpp]\n")
    assert "cannot grade the lab yet" in page and "g++" in page and "Open it anyway" in page
    assert not Opening.objects.exists()
    open_with("languages: [python, cpp]\n", anyway="on")
    assert Opening.objects.exists()
