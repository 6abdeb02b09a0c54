"""Logging in and out, passwords, tokens, the language and the error pages."""

import re

import pytest
from django.test import Client

from judge.web.accounts.views import MOST_TOKENS
from judge.web.models import Token, User
from judge.web.tokens import issue_token, owner_of
from tests.web.site import PASSWORD, logged_in, opened, person

CHOSEN = "มะม่วง green river"


def log_in(client, username="6600000001", password=PASSWORD, **more):
    return client.post("/login/", {"username": username, "password": password} | more)


def is_in(client):
    return client.get("/password/").status_code == 200


def choose(client, password=CHOSEN, **more):
    return client.post("/password/", {"new_password": password, "again": password} | more)


@pytest.mark.parametrize("typed", ["Ann01", "ann01", " ANN01 "])
def test_an_id_is_taken_in_any_case(client, typed):
    person("Ann01")
    assert log_in(client, typed).url == "/"
    assert is_in(client)


def test_ids_that_differ_only_in_case_stay_apart(client):
    person("ann")
    upper = person("ANN")
    assert log_in(client, "Ann").status_code == 200
    log_in(client, "ANN")
    assert client.session["_auth_user_id"] == str(upper.account_id)


@pytest.mark.parametrize(
    ("username", "password"), [("ann", "wrong"), ("nobody", PASSWORD), ("left", "wrong")]
)
def test_a_refusal_does_not_say_which_part_was_wrong(client, username, password):
    person("ann")
    person("left", is_active=False)
    page = log_in(client, username, password).text
    assert "The id or the password is wrong" in page
    assert password not in page.replace("is wrong", "")
    assert not is_in(client)


@pytest.mark.parametrize("username", ["", "a\0b", "x" * 5000])
def test_an_impossible_id_gets_a_message(client, username):
    assert 'id="id_username_error"' in log_in(client, username).text


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/tokens/?a=1", "/tokens/?a=1"),
        ("https://example.com/", "/"),
        ("//example.com/", "/"),
        ("/\\example.com/", "/"),
        ("/a\nb", "/"),
        ("logout", "/"),
    ],
)
def test_a_login_leads_only_to_this_site(client, wanted, reached):
    person("6600000001")
    assert log_in(client, next=wanted).url == reached


def test_a_form_sent_after_the_login_expired_leads_back_to_its_page(client):
    response = client.post("/labs/1/submit/", headers={"Referer": "http://testserver/labs/1/"})
    assert response.url == "/login/?next=/labs/1/"


def test_only_a_post_logs_out(db):
    client = logged_in(person("ann"))
    assert client.get("/logout/").status_code == 405
    assert is_in(client)
    client.post("/logout/")
    assert not is_in(client)


def test_a_first_password_is_replaced_before_anything_else(client):
    person("6600000001", must_change_password=True)
    lab = f"/labs/{opened().pk}/"
    log_in(client, password=PASSWORD + " ")
    assert client.get(lab).url == f"/password/?next={lab}"
    assert client.post("/tokens/").url.startswith("/password/")
    assert not Token.objects.exists()
    assert choose(client, next=lab).url == lab
    assert client.get(lab).status_code == 200
    assert log_in(Client()).status_code == 200
    assert log_in(Client(), password=CHOSEN).status_code == 302


@pytest.mark.parametrize(
    ("password", "again", "told"),
    [
        ("short", "short", "at least 8 characters"),
        ("password123", "password123", "Too many people use"),
        ("6600000001a", "6600000001a", "too close to your id"),
        (PASSWORD, PASSWORD, "the password you were given"),
        (CHOSEN, CHOSEN + "x", "two new passwords differ"),
    ],
)
def test_a_poor_new_password_is_refused_with_its_reason(db, password, again, told):
    client = logged_in(person("6600000001", must_change_password=True))
    assert told in choose(client, password, again=again).text
    assert User.objects.get().must_change_password


def test_a_change_needs_the_old_password_and_ends_every_other_way_in(db):
    user = person("ann")
    here, elsewhere, token = logged_in(user), logged_in(user), issue_token(user.account)
    assert "not your current password" in choose(here, old_password="wrong").text
    assert is_in(elsewhere)
    assert choose(here, old_password=PASSWORD).status_code == 302
    assert (is_in(here), is_in(elsewhere), owner_of(token)) == (True, False, None)


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(db):
    user = person("ann")
    client = logged_in(user)
    text = re.search(r"lj_[\w-]+", client.post("/tokens/", {"name": "<b>\0laptop"}).text)[0]
    page = client.get("/tokens/").text
    assert text not in page
    assert "&lt;b&gt;" in page
    revoke = f"/tokens/{Token.objects.get().pk}/revoke/"
    assert logged_in(person("bob")).post(revoke).status_code == 404
    assert owner_of(text) == user.account
    client.post(revoke)
    assert owner_of(text) is None


def test_tokens_have_a_limit(db):
    client = logged_in(person("ann"))
    for _each in range(MOST_TOKENS):
        client.post("/tokens/")
    assert "Revoke one first" in client.post("/tokens/", follow=True).text
    assert Token.objects.count() == MOST_TOKENS


def test_the_language_follows_a_visitors_browser_and_a_students_account(client):
    assert "เข้าสู่ระบบ" in client.get("/login/", headers={"Accept-Language": "th"}).text
    back = "/login/?next=/tokens/"
    assert client.post("/language/", {"language": "th", "next": back}).url == back
    assert '<html lang="th">' in client.get("/login/").text
    user = person("ann")
    for code in ("th", "xx"):
        logged_in(user).post("/language/", {"language": code})
    assert "แล็บของคุณ" in logged_in(user).get("/").text


def test_each_error_has_a_page_that_says_what_to_do(db, monkeypatch):
    client = logged_in(person("ann"), enforce_csrf_checks=True, raise_request_exception=False)
    monkeypatch.setattr("judge.web.student.views.openings_for", lambda _user: 1 / 0)
    pages = {
        "could not be read": (400, client.get("/", headers={"Host": "not a host"})),
        "This form has expired": (403, client.post("/tokens/")),
        "not for your account": (403, client.get("/staff/")),
        "no such page": (404, client.get("/nowhere/")),
        "went wrong on the server": (500, client.get("/")),
    }
    for words, (status, response) in pages.items():
        assert response.status_code == status
        assert words in response.text
        assert "ZeroDivisionError" not in response.text
