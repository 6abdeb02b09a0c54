"""A lab that is limited to a room's computers."""

import pytest
from django.test import Client
from django.utils import timezone

from judge.web.addresses import networks
from judge.web.models import Opening, Submission
from judge.web.submitting import receive
from judge.web.tokens import issue_token
from tests.web.site import RIGHT, logged_in, opened, person
from tests.web.staff import Staff, upload, words

INSIDE, OUTSIDE = "192.0.2.17", "192.0.2.70"


@pytest.mark.parametrize(
    "typed",
    [
        "192.0.2.16/30",
        " 192.0.2.17/30;",
        "192.0.2.16 \N{EN DASH} 192.0.2.19",
        "192.0.2.16-192.0.2.19",
    ],
)
def test_a_room_can_be_written_in_any_usual_way(typed):
    assert [*map(str, networks(typed))] == ["192.0.2.16/30"]


def test_a_typo_is_refused_and_opens_nothing(db):
    form = {"minutes": 45, "time_zone": "UTC", "counts": "best", "addresses": "::1, 192.0.2.*"}
    assert "192.0.2.* is no address" in words(Staff().post("open_new", query="?lab=maze", **form))
    assert not Opening.objects.exists()


def test_from_elsewhere_a_student_reaches_nothing_until_it_is_over(db):
    opening, ann = opened(addresses="2001:db8::/32, 192.0.2.0/26"), person("ann")
    sent = receive(ann, opening, "lab7.py", RIGHT)
    pages = [f"/labs/{opening.pk}/", f"/courses/main/labs/{opening.pk}/?seen="]
    pages += [f"/submissions/{sent.pk}/file/", f"/labs/000{opening.pk}/"]
    pages += [f"/labs/{opening.pk:030}/"]
    routes = [f"/api/v1/labs/{opening.pk}/submissions", f"/api/v1/submissions/{sent.pk}"]
    token = {"Authorization": f"Bearer {issue_token(ann.account)}"}

    def statuses(address):
        browser = logged_in(ann, REMOTE_ADDR=address, headers={"X-Forwarded-For": INSIDE})
        script = Client(REMOTE_ADDR=address, headers=token)
        return {each.status_code for each in (*map(browser.get, pages), *map(script.get, routes))}

    assert statuses(INSIDE) == statuses("2001:db8::5") == statuses(f"::ffff:{INSIDE}") == {200}
    assert statuses(OUTSIDE) == {403}
    away = logged_in(ann, REMOTE_ADDR=OUTSIDE, headers=token)
    assert f"Yours has the address {OUTSIDE}" in words(away.get(pages[0]))
    for address in (f"/labs/{opening.pk}/submit/", routes[0]):
        assert away.post(address, {"file": upload(RIGHT + b"#", "lab7.py")}).status_code == 403
    assert Submission.objects.count() == 1
    assert (
        logged_in(person("kit", "assistant"), REMOTE_ADDR=OUTSIDE).get(pages[0]).status_code == 200
    )
    Opening.objects.update(closed_at=timezone.now())
    assert statuses(OUTSIDE) == {200}


def test_the_refusal_does_not_give_away_a_lab_that_has_not_started(db):
    opening = opened(minutes_ago=-5, addresses=INSIDE)
    assert logged_in(person("ann")).get(f"/labs/{opening.pk}/").status_code == 404
