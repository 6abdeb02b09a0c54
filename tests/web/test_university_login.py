"""OpenID Connect, in Chromium, between `labjudge serve` and a real provider."""

import json
import os
import re
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.services import Running
from tests.support import ROOT, labjudge
from tests.web.room import Room, log_in
from tests.web.servers import Served

PEOPLE = {
    "by address": {"email": "Mali@Example.org", "email_verified": True},
    "by id": {"email": "1002@student.example.edu", "email_verified": True},
    "stranger": {"email": "<b>eve@student.example.edu", "email_verified": True},
    "another domain": {"email": "1002@example.com", "email_verified": True},
    "unverified": {"email": "mali@example.org", "email_verified": False},
    "no address": {},
    "removed": {"email": "1003@student.example.edu", "email_verified": True},
    "twin": {"email": "twins@example.org", "email_verified": True},
}
CLASS = """
    person("1001", name="Mali Example", email="mali@example.org", must_change_password=True)
    person("1002", name="Dao Sample")
    person("1003", is_active=False)
    person("1004", email="twins@example.org"), person("1005", email="twins@example.org")
    opened()
    """
KEYS = {"LABJUDGE_OIDC_CLIENT_ID": "labjudge", "LABJUDGE_OIDC_CLIENT_SECRET": "made-up"}


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("university")
    script = ["node", Path(__file__).with_name("provider.cjs"), folder / "people.json"]
    modules = os.environ | {"NODE_PATH": str(ROOT / ".venv/node/node_modules")}
    with Running(script, "Issuer", env=modules) as provider:
        own = {
            "LABJUDGE_OIDC_ISSUER": re.search(r"Issuer (\S+)", provider.output)[1] + "/",
            "LABJUDGE_OIDC_DOMAINS": "@Student.example.edu, example.edu",
            "LABJUDGE_OIDC_NAME": "Example ID",
        }
        with Served(folder / "data", "--no-worker", **KEYS, **own) as site:
            known = {"callback": f"{site.url}/login/university/callback/", "people": PEOPLE}
            (folder / "people.json").write_text(json.dumps(known))
            site.run(CLASS)
            yield site, provider
            assert "Traceback" not in site.output


@pytest.fixture
def page(browser, servers):
    with closing(Room(browser, servers[0].url)) as room:
        yield room.computer()
    assert room.faults == []


def come_in(page, who, address="/"):
    page.goto(address)
    page.get_by_role("link", name="Log in with Example ID").click()
    page.fill("[name=who]", who)
    page.press("[name=who]", "Enter")


def test_two_students_use_one_computer_in_turn(page, servers):
    come_in(page, "by address", "/courses/main/labs/1/")
    expect(page.locator(".menu")).to_contain_text("Mali Example")
    assert page.url == f"{servers[0].url}/courses/main/labs/1/"
    (password,) = servers[0].query("SELECT password FROM labjudge_user WHERE username = '1001'")[0]
    assert password.startswith("!")  # The slip no longer works.
    page.goto("/password/")
    expect(page.locator("main")).to_contain_text("You have no password here")
    page.click(".menu summary")
    page.get_by_role("button", name="Log out").click()
    expect(page.locator("main")).to_contain_text("You have logged out")
    come_in(page, "by id", "/login/?next=//example.com/")
    expect(page.locator(".menu")).to_contain_text("Dao Sample")
    assert page.url == f"{servers[0].url}/"


@pytest.mark.parametrize(
    ("who", "told"),
    [
        ("stranger", "<b>eve@student.example.edu is on no course's roster"),
        ("another domain", "1002@example.com is on no course's roster"),
        ("removed", "is on no course's roster"),
        ("unverified", "has not verified mali@example.org"),
        ("no address", "did not give your email"),
        ("twin", "Several accounts fit"),
        ("", "did not finish"),
    ],
)
def test_anyone_else_gets_nothing_and_the_reason(page, servers, who, told):
    come_in(page, who)
    expect(page.get_by_role("alert")).to_contain_text(told)
    page.goto("/labs/1/")
    assert "/login/" in page.url
    assert servers[0].query("SELECT COUNT(*) FROM labjudge_user") == [(6,)]


def test_an_answer_is_good_once_and_only_in_its_own_browser(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    come_in(page, "by id")
    page.wait_for_selector(".menu")
    page.context.clear_cookies()
    page.goto(next(url for url in asked if "/callback/?" in url))
    expect(page.get_by_role("alert")).to_contain_text("did not finish")


def test_passwords_work_while_the_provider_is_down(page, servers):
    servers[1].stop()
    page.goto("/login/university/")
    expect(page.get_by_role("alert")).to_contain_text("did not finish")
    log_in(page, "1002")


@pytest.mark.parametrize(
    ("variables", "told"),
    [
        (KEYS, "needs LABJUDGE_OIDC_ISSUER"),
        (KEYS | {"LABJUDGE_OIDC_ISSUER": "http://localhost.example.edu"}, "begin with https://"),
    ],
)
def test_half_a_setting_is_refused(tmp_path, variables, told):
    done = labjudge("serve", "--check", "--data", tmp_path, **variables)
    assert done.returncode == 2 and told in done.stderr
