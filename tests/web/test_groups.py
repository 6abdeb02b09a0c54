"""Groups on the live board, and the hint that an instructor writes there."""

import pytest
from django.urls import reverse

from judge.web.course import is_stale
from judge.web.models import Submission
from judge.web.viewing import stored_result
from tests.batch.test_groups import BANK, CLASS, FIRST, FROM_ONE, HINT
from tests.support import write
from tests.web.site import logged_in, opened, person
from tests.web.staff import Staff, send, words


@pytest.fixture
def opening(db, tmp_path, use_course, grade_queued):
    use_course(write(tmp_path, {"testcases/peak.yaml": BANK, "reference/peak/solution.py": FIRST}))
    opening = opened("peak")
    for name, code in CLASS.items():
        send(person(name), opening, code.replace("\n    ", "\n").lstrip() if name == "ed" else code)
        grade_queued()
    return opening


def sent_by(name):
    return Submission.objects.filter(member__username=name).latest("pk")


def seen_by(name):
    sent = sent_by(name)
    return words(logged_in(sent.member).get(reverse("submission", args=[sent.pk])))


def test_the_board_shows_groups_and_one_hint_reaches_all_of_a_group(opening, grade_queued):
    teacher, number = Staff(), sent_by("di").grouping.number
    assert "Every wrong answer is 1 too large. 3 xs = [0] → 1" in words(
        teacher.get("board", opening)
    )
    assert stored_result(sent_by("cy")).counterexample.args == [[0, 1]]
    page = words(teacher.get("group", opening, number))
    assert "3 students are in this group now." in page
    assert "A typical program" in page
    assert f"/groups/{number}/" in teacher.get("submission", sent_by("ed")).text
    assert "The hint is empty" in words(teacher.post("group_hint", opening, number, en=" "))

    teacher.post("group_hint", opening, number, en=HINT, label="count from one")
    assert not is_stale(opening)
    send(person("late"), opening, FROM_ONE + "\n")
    grade_queued()
    assert [HINT in seen_by(name) for name in ("ed", "late", "cy")] == [True, True, False]
    assert "Count from one 4" in words(teacher.get("board", opening))

    opening.closed_at = opening.start
    opening.save()
    again = send(person("next"), opened("peak", seed=8), FROM_ONE)
    grade_queued()
    assert HINT in Submission.objects.get(pk=again.pk).result
    teacher.post("group_hint", opening, number, remove="")
    assert [HINT in seen_by(name) for name in ("ed", "next")] == [False, False]
