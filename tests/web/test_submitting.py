import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from judge.authoring.starter import starters
from judge.web import limits
from judge.web.models import ExtraTime, Override, Submission
from judge.web.openings import is_over, openings_for, window
from judge.web.standings import standing, standings
from judge.web.submitting import Refused, attempts_used, receive
from judge.web.versions import lab_of
from tests.web.site import RIGHT, opened, person

pytestmark = pytest.mark.usefixtures("db")


def refusal(*arguments, **more):
    before = Submission.objects.count()
    with pytest.raises(Refused) as refused:
        receive(*arguments, **more)
    assert Submission.objects.count() == before
    return refused.value


def scored(user, opening, score, minute=0):
    return Submission.objects.create(
        member=user,
        opening=opening,
        received_at=opening.start + timedelta(minutes=minute),
        state="done",
        graded_at=timezone.now(),
        score=score,
        verdict="judge_error" if score is None else "",
    )


@pytest.mark.parametrize(
    ("seconds", "plain", "with_extra"),
    [
        (-1, "upcoming", "upcoming"),
        (0, "open", "open"),
        (45 * 60, "open", "open"),
        (45 * 60 + 1, "late", "open"),
        (50 * 60 + 1, "closed", "open"),
        (55 * 60 + 1, "closed", "late"),
        (60 * 60 + 1, "closed", "closed"),
    ],
)
def test_each_student_has_their_own_time(seconds, plain, with_extra):
    opening, ann, bo = opened(late_minutes=5), person("ann"), person("bo")
    ExtraTime.objects.create(opening=opening, member=bo, minutes=10)
    now = opening.start + timedelta(seconds=seconds)
    assert [window(user, opening, now).state for user in (ann, bo)] == [plain, with_extra]
    assert is_over(opening, now) == (with_extra == "closed")


def test_only_a_running_lab_of_ones_own_section_takes_work():
    ann, staff = person("ann", section="1"), person("ta", "assistant")
    own, ended = opened(section="1"), opened(minutes_ago=46)
    stopped = opened(closed_at=timezone.now())
    ExtraTime.objects.create(opening=stopped, member=ann, minutes=30)
    for opening in (opened(section="2"), opened(minutes_ago=-5), ended, stopped):
        assert refusal(ann, opening, "lab7.py", RIGHT).code == "closed"
        receive(staff, opening, "lab7.py", RIGHT)
    assert set(openings_for(ann)) == {own, ended, stopped}
    before = timezone.now()
    assert before <= receive(ann, own, "lab7.py", RIGHT).received_at <= timezone.now()


def test_a_key_gives_the_first_submission_back_even_after_the_end():
    opening, ann = opened(attempt_limit=1), person("ann")
    first = receive(ann, opening, "lab7.py", RIGHT, key="k\0")
    opening.closed_at = timezone.now()
    assert receive(ann, opening, "lab7.py", RIGHT, key="k\0") == first
    assert refusal(ann, opening, "lab7.py", RIGHT + b"#", key="k\0").status == 409


def test_trials_and_the_judges_faults_use_no_attempt():
    opening, ann = opened(attempt_limit=1), person("ann")
    scored(ann, opening, None)
    receive(ann, opening, "lab7.py", RIGHT, "trial")
    receive(ann, opening, "lab7.py", RIGHT)
    assert refusal(ann, opening, "lab7.py", RIGHT + b"#").code == "attempts"
    receive(ann, opening, "lab7.py", RIGHT, "trial")
    assert attempts_used(ann, opening) == standing(ann, opening).attempts == 1


def test_requests_sent_together_cannot_share_the_last_attempt():
    opening, ann = opened(attempt_limit=2), person("ann")

    def send(number):
        try:
            return bool(receive(ann, opening, "lab7.py", RIGHT + b"#" * number))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(send, range(8))) == Submission.objects.count() == 2


def test_the_rate_is_limited_for_one_student_only():
    opening, ann = opened(), person("ann")
    for number in range(limits.WAITING):
        receive(ann, opening, "lab7.py", RIGHT + b"\n#" + b"#" * number)
    assert "still waiting" in str(refusal(ann, opening, "lab7.py", RIGHT))
    for _ in range(limits.EACH_MINUTE - limits.WAITING):
        Submission.objects.update(state="done", graded_at=timezone.now())
        receive(ann, opening, "lab7.py", RIGHT, "trial")
    refused = refusal(ann, opening, "lab7.py", RIGHT)
    assert refused.status == 429 and 1 <= refused.retry_seconds <= 60
    receive(person("bo"), opening, "lab7.py", RIGHT)
    Submission.objects.update(received_at=timezone.now() - timedelta(seconds=61))
    receive(ann, opening, "lab7.py", RIGHT)


@pytest.mark.parametrize(
    ("name", "size", "code"),
    [("lab7.py", limits.FILE_BYTES + 1, "size"), ("lab7.py", 0, "file")]
    + [(name, 9, "file") for name in ("lab7.docx", "", "..", "py", "lab7.py/")],
)
def test_what_cannot_be_graded_is_refused(name, size, code):
    assert refusal(person("ann"), opened(), name, b"#" * size).code == code


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("lab7.py", b"PK\3\4\24\0\0\0\10\0word/document.xml", "not a text file"),
        ("lab7.ipynb", b'{"cells": [', "notebook is damaged"),
        ("lab7.ipynb", b'{"cells": [{"cell_type": "code", "source": []}]}', "no code"),
        ("lab7.py", "\r\n".encode("utf-8-sig"), "no code"),
        ("lab7.py", "\r\n".encode("utf-16"), "no code"),
    ],
)
def test_a_file_without_code_costs_no_attempt(name, content, told):
    assert told in str(refusal(person("ann"), opened(), name, content))


def test_only_a_size_that_a_grader_reads_is_taken(grade_queued):
    ann, opening, long = person("ann"), opened(), "#" * (limits.MB + 1)

    def notebook(code, text):
        cells = [{"cell_type": "code", "source": code}, {"cell_type": "markdown", "source": text}]
        return json.dumps({"cells": cells}).encode()

    for name, content in (("a.py", long.encode()), ("a.ipynb", notebook(long, ""))):
        assert "larger than 1 MB" in str(refusal(ann, opening, name, content))
    receive(ann, opening, "a.py", RIGHT.ljust(limits.MB, b"#"))
    receive(ann, opening, "a.ipynb", notebook(RIGHT.decode(), long))
    grade_queued()
    assert [each.score for each in Submission.objects.all()] == [10, 10]


def test_the_starter_costs_no_attempt_as_a_file_either():
    ann, opening = person("ann"), opened()
    for name, text in starters(lab_of(opening)).items():
        saved = text.replace("\n", "\r\n").encode("utf-8-sig")
        assert "still the starter" in str(refusal(ann, opening, name, saved))
        receive(ann, opening, name, saved, "trial")


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../lab7.py", "lab7.py"),
        ("C:\\fakepath\\งาน 7 (1).PY", "งาน 7 (1).PY"),
        ("a\0<b>\n.py", "a__b__.py"),
        (".py", "answer.py"),
        ("ก" * 300 + ".py", "ก" * 66 + ".py"),
    ],
)
def test_any_file_name_is_kept_harmless_and_graded(given, kept, grade_queued):
    submission = receive(person("ann"), opened(), given, RIGHT)
    grade_queued()
    submission.refresh_from_db()
    assert (submission.file_name, submission.score) == (kept, 10)


@pytest.mark.parametrize(
    ("counts", "sent", "final"),
    [
        ("best", [], 0),
        ("best", [(8, 1), (3, 2), (None, 3)], 8),
        ("last", [(8, 1), (3, 2)], 3),
        ("last", [(8, 1), (None, 2)], None),
        ("best", [(None, 1)], None),
        ("best", [(6, 1), (10, 46)], 6),
        ("best", [(4, 1), (10, 46)], 5),
    ],
)
def test_the_score_that_counts(counts, sent, final):
    opening, ann = opened(counts=counts, late_minutes=5, late_percent=50), person("ann")
    for score, minute in sent:
        scored(ann, opening, score, minute)
    assert standing(ann, opening).adjusted.final == final
    assert standings(opening) == {ann.pk: standing(ann, opening)}


def test_extra_time_and_overrides_go_through_the_policy():
    opening, ann = opened(section="1", late_percent=50), person("ann", section="2")
    scored(ann, opening, 10, minute=46)
    scored(person("ta", "assistant"), opening, 10)
    ExtraTime.objects.create(opening=opening, member=ann, minutes=5)
    finals = [standings(opening)[ann.pk].adjusted.final]
    for score in (7, 0, None):
        Override.objects.create(opening=opening, member=ann, score=score, reason="Appeal")
        finals.append(standings(opening)[ann.pk].adjusted.final)
    assert finals == [10, 7, 0, 10]
    assert list(standings(opening)) == [ann.pk]
