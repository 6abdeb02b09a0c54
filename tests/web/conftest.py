"""Django runs in this process on a SQLite file of its own; `served` is a real `labjudge serve`."""

import atexit
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command
from django.test import Client, override_settings
from msgspec.structs import replace

from judge.web.configuration import configure
from judge.web.site import Site
from tests.support import ROOT

_LEAN_CHROMIUM = [
    "--disable-gpu",
    "--disable-features=SpareRendererForSitePerProcess,InitialWebUI,WebUIReloadButton,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
]
"""Without these, each new window starts processes for toolbars, which doubles its cost."""
_DATA = Path(tempfile.mkdtemp(prefix="labjudge-web-tests-"))
atexit.register(shutil.rmtree, _DATA, ignore_errors=True)
configure(Site(data=_DATA, course=ROOT))
settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "testserver"]
# This database need not outlive a power cut. A `served` one has the real settings.
settings.DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"


@pytest.fixture(scope="session")
def _migrated():
    call_command("migrate", verbosity=0)


@pytest.fixture
def db(_migrated):
    """An empty database, and a password hash that takes no time."""
    call_command("flush", interactive=False, verbosity=0, inhibit_post_migrate=True)
    quick = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
    with override_settings(PASSWORD_HASHERS=quick):
        yield


@pytest.fixture
def client(db):
    return Client()


@pytest.fixture
def use_course(monkeypatch):
    """`use_course(folder)` puts another course in the place of the example."""
    return lambda root: monkeypatch.setattr(settings, "SITE", replace(settings.SITE, course=root))


@pytest.fixture(scope="session")
def grader():
    from judge.web.workers.grading import SubmissionGrader

    made = SubmissionGrader("landlock", [_DATA, ROOT])
    yield made
    made.close()


@pytest.fixture
def grade_queued(db, grader):
    """`grade_queued()` does a worker's job in this process, until nothing waits."""
    from judge.web.workers.scheduler import Scheduler

    def grade():
        scheduler = Scheduler("test", grader)
        while scheduler.grade_next(wait=False):
            pass

    return grade


@pytest.fixture
def served(tmp_path):
    """The example course on a new data folder."""
    from tests.web.servers import Served

    with Served(tmp_path / "data") as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    from benchmarks.services import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    from benchmarks.services import Redis

    with Redis() as server:
        yield server


@pytest.fixture(params=["SQLite", "PostgreSQL and Redis"])
def set_up(request):
    """The environment of each of the two set-ups."""
    if request.param == "SQLite":
        return {}
    return {
        "LABJUDGE_DATABASE_URL": request.getfixturevalue("postgres").new_database(),
        "LABJUDGE_QUEUE_URL": request.getfixturevalue("redis").url,
    }


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, or with that parameter the Firefox that is installed."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if getattr(request, "param", "") == "firefox":
            path = shutil.which("firefox-esr") or shutil.which("firefox")
            assert path, "Install Firefox, as `make tools` does."
            made = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            path = shutil.which("chromium") or shutil.which("chromium-browser")
            made = playwright.chromium.launch(executable_path=path, args=_LEAN_CHROMIUM)
        yield made
        made.close()


@pytest.fixture(scope="module")
def site_url():
    from tests.web.room import serving

    with serving() as url:
        yield url


@pytest.fixture
def room(browser, site_url, db):
    """With the student `ann`. Any error in a script, or breach of the content policy, fails."""
    from tests.web.room import Room
    from tests.web.site import person

    person("ann", name="Ann Example")
    with closing(Room(browser, site_url)) as made:
        yield made
    assert made.faults == []


@pytest.fixture
def page(room):
    from tests.web.site import opened

    return room.seat(opened())
