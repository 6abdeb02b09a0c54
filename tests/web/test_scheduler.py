import pickle
from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from judge.web import queue
from judge.web.models import Release, Submission
from judge.web.submitting import receive
from judge.web.tokens import issue_token
from judge.web.workers import claims, scheduler
from judge.web.workers.grading import MOST_CRASHES
from judge.web.workers.scheduler import Scheduler
from tests.support import TWICE, write
from tests.web.site import RIGHT, WRONG, logged_in, opened, person

DOUBLE = TWICE["reference/twice/solution.py"].encode()
ENDLESS = b"def twice(n):\n    while True:\n        pass\n"
LANES = list(Submission.Lane)


@pytest.fixture
def send(db, tmp_path, use_course):
    use_course(write(tmp_path, TWICE))
    queue.open_storage(settings.SITE).flush_all()
    opening = opened("twice")
    return lambda user, content=DOUBLE: receive(user, opening, "twice.py", content).pk


def states():
    return list(Submission.objects.order_by("pk").values_list("state", flat=True))


def test_endless_loops_wait_for_the_rest_of_the_room(send, grade_queued):
    ann = person("ann")
    loops = [send(ann, ENDLESS + b"#" * number) for number in range(2)]
    room = [send(person(f"s{number}")) for number in range(3)]
    grade_queued()
    finished = list(Submission.objects.order_by("graded_at").values_list("pk", "score"))
    assert finished[:3] == [(pk, 3) for pk in room]
    assert sorted(finished[3:]) == [(pk, 0) for pk in loops]


def test_a_room_has_its_scores_before_anyone_has_hints(db, grader, grade_queued):
    opening, ann = opened(), person("ann")
    first = receive(ann, opening, "lab7.py", WRONG)
    for name in ("bo", "cy"):
        receive(person(name), opening, "lab7.py", RIGHT)
    for _each in range(3):
        Scheduler("one", grader).grade_next(wait=False)
    score = Submission.objects.get(pk=first.pk).score
    assert not Submission.objects.filter(score=None).exists() and claims.unexplained().count() == 2

    page, address = logged_in(ann), f"/labs/{opening.pk}/"
    token = {"Authorization": f"Bearer {issue_token(ann.account)}"}
    shown = page.get(address, {"seen": ""}).json()
    assert (shown["awaiting"], shown["explaining"]) == (None, first.pk)
    assert "Looking for what went wrong" in shown["html"]
    poll = {"seen": shown["version"], "explaining": first.pk}
    assert page.get(address, poll).status_code == 204
    early = page.get(f"/api/v1/submissions/{first.pk}", headers=token).json()
    assert (early["state"], early["score"]) == ("running", score)

    assert claims.claim_feedback(first.pk, "doomed") and not claims.claim_feedback(first.pk, "late")
    claims.release(["doomed"], crashed=True)
    grade_queued()
    shown = page.get(address, poll).json()
    assert shown["explaining"] is None and "counted as a tile" in shown["html"]
    whole = page.get(f"/api/v1/submissions/{first.pk}", headers=token).json()
    assert (whole["state"], whole["score"]) == ("done", score)


def test_the_run_that_looks_for_hints_never_changes_a_score(send, grade_queued):
    send(person("ann"))
    grade_queued()
    Submission.objects.update(lane=Submission.Lane.FEEDBACK, grader="", content=b"twice = abs")
    before = Submission.objects.values("score", "result", "graded_at").get()
    grade_queued()
    assert Submission.objects.values(*before).get() == before
    assert not claims.unexplained().exists()


def test_one_student_holds_one_grader(send):
    ann = person("ann")
    first, second, other = send(ann), send(ann), send(person("bo"))
    assert claims.claim(first, "a", LANES)
    assert not claims.claim(first, "b", LANES) and not claims.claim(second, "b", LANES)
    assert claims.claim(other, "b", LANES)


def test_the_express_grader_leaves_slow_work_which_is_not_starved(send, grader):
    send(person("ann"))
    Submission.objects.update(lane=1, received_at=timezone.now() - scheduler.PATIENCE)
    assert not Scheduler("express", grader, express=True).grade_next(wait=False)
    send(person("bo"))
    assert Scheduler("general", grader).grade_next(wait=False)
    assert states() == ["done", "queued"]


def test_a_grader_that_was_given_up_for_dead_cannot_score_again(send, grader, grade_queued):
    held = claims.claim(send(person("ann")), "stalled", LANES)
    long_ago = timezone.now() - claims.LEASE - timedelta(seconds=1)
    Submission.objects.update(held_at=long_ago)
    claims.renew(["stalled"])
    claims.release_expired()
    assert states() == ["running"]
    Submission.objects.update(held_at=long_ago)
    claims.release_expired()
    grade_queued()
    stored = Submission.objects.values().get()
    with grader.score(held) as scored:
        assert not claims.store_score(held, scored.result, keep_hold=True)
        assert not claims.finish(held, scored.explain())
    assert Submission.objects.values().get() == stored and stored["score"] == 3


def test_a_file_that_keeps_killing_graders_becomes_the_judges_fault(send, grade_queued):
    pk = send(person("ann"))
    for _ in range(MOST_CRASHES):
        claims.claim(pk, "doomed", LANES)
        claims.release(["doomed"], crashed=True)
    grade_queued()
    assert list(Submission.objects.values_list("score", "verdict")) == [(None, "judge_error")]


def test_a_grader_of_another_release_takes_nothing(send, grade_queued):
    send(person("ann"))
    Release.objects.create(version="9.0", fingerprint="another")
    grade_queued()
    assert states() == ["queued"]


def test_messages_are_plain_ids_and_anything_else_is_dropped(send, grade_queued):
    storage = queue.open_storage(settings.SITE)
    pk = send(person("ann"))
    assert [*map(bytes, storage.enqueued_items())] == [str(pk).encode()]
    storage.flush_all()
    for message in (pickle.dumps(pk), b"9" * 30, b"-1", b"123456"):
        storage.enqueue(message)
    assert [queue.take(wait=False) for _ in range(5)] == [None, None, None, 123456, None]
    grade_queued()
    assert states() == ["done"]
