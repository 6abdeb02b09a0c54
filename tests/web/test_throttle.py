"""Guessing is slowed, and the room goes on logging in."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from judge.web.accounts import throttle
from judge.web.accounts.throttle import ADDRESS, ANYWHERE, BROWSER, SWEEPING
from judge.web.models import LoginFailure
from tests.web.site import PASSWORD, logged_in, person

IN, WRONG, WAIT = 302, 200, 429
ROOM, HOME = "192.0.2.1", "192.0.2.2"


@pytest.fixture(autouse=True)
def _class(db):
    person("ann")
    person("bob")


def computer(address=ROOM):
    client = Client(REMOTE_ADDR=address)
    client.get("/login/")
    return client


def guess(client, username="ann", password="wrong"):
    return client.post("/login/", {"username": username, "password": password})


def right(client, username="ann"):
    return guess(client, username, PASSWORD).status_code


def fail(times, address=ROOM):
    """Each time with no cookies from the last, as a script would."""
    return [guess(computer(address)).status_code for _each in range(times)]


def later(span):
    LoginFailure.objects.update(at=F("at") - span)


@pytest.mark.parametrize("username", ["ann", "nobody"])
def test_a_browser_waits_after_a_few_wrong_passwords(username):
    client = computer()
    for spelling in [username, username.upper()] * 2 + [username]:
        assert guess(client, spelling).status_code == WRONG
    refusal = guess(client, username, PASSWORD)
    assert refusal.status_code == WAIT
    assert "Try again in 5 minutes" in refusal.text
    assert 0 < int(refusal["Retry-After"]) <= 300


def test_the_wait_ends_however_often_one_knocks():
    client = computer()
    for _each in range(BROWSER.most):
        guess(client)
    later(BROWSER.within - timedelta(minutes=1))
    assert {right(client) for _each in range(10)} == {WAIT}
    later(timedelta(minutes=1))
    assert right(client) == IN
    assert not LoginFailure.objects.exists()


def test_a_classmate_at_the_next_computer_locks_nobody_out():
    classmate = computer()
    for _each in range(2 * ADDRESS.most):
        guess(classmate)
    assert right(computer()) == IN
    assert right(classmate) == WAIT
    assert right(classmate, "bob") == IN


def test_dropping_cookies_is_stopped_at_the_address_for_that_account_alone():
    assert fail(ADDRESS.most + 1) == [WRONG] * ADDRESS.most + [WAIT]
    assert right(computer()) == WAIT
    assert right(computer(), "bob") == IN
    assert right(computer(HOME)) == IN


def test_guesses_from_everywhere_stop_but_not_for_the_owners_own_browser():
    own = computer(HOME)
    right(own)
    own.post("/logout/")
    for number in range(ANYWHERE.most):
        assert fail(1, f"198.51.100.{number}") == [WRONG]
    assert right(computer(HOME)) == WAIT
    assert right(own) == IN


def test_a_known_browser_has_no_more_guesses_than_another():
    shared = computer()
    right(shared)
    shared.post("/logout/")
    statuses = []
    for _each in range(BROWSER.most + 1):
        shared.cookies.pop("csrftoken", None)
        statuses.append(guess(shared).status_code)
    assert statuses == [WRONG] * BROWSER.most + [WAIT]


def test_an_address_that_tries_the_whole_class_gets_fewer_guesses(monkeypatch):
    monkeypatch.setattr(throttle, "SWEEP_FAILURES", 20)
    for number in range(20):
        guess(computer(), f"student{number}")
    assert fail(SWEEPING.most + 1) == [WRONG] * SWEEPING.most + [WAIT]
    assert right(computer(), "bob") == IN


def test_a_reset_forgives():
    fail(ADDRESS.most)
    throttle.forgive("Ann")
    assert right(computer()) == IN


def test_the_password_page_is_no_way_round():
    client = logged_in(person("cat"))
    client.get("/password/")
    form = {"old_password": "wrong", "new_password": "green mango", "again": "green mango"}
    statuses = [client.post("/password/", form).status_code for _each in range(BROWSER.most + 1)]
    assert statuses == [WRONG] * BROWSER.most + [WAIT]


def test_what_was_typed_as_an_id_is_not_stored():
    guess(computer(), "my secret password")
    assert "secret" not in str(list(LoginFailure.objects.values()))


def test_made_up_ids_are_capped_and_the_room_still_logs_in():
    client, most = computer(), throttle.MADE_UP.most
    answers = [guess(client, f"made-up-{number}").status_code for number in range(most + 10)]
    assert answers == [WRONG] * most + [WAIT] * 10
    assert LoginFailure.objects.count() == 2 * most
    assert guess(computer(HOME), "made-up").status_code == WRONG
    assert (guess(client).status_code, right(client)) == (WRONG, IN)
