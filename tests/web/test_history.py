"""Whatever changes a score is asked about and recorded, and the pages show what counts."""

from datetime import timedelta

import pytest
from django.utils import timezone
from jinja2 import nodes

from judge.reports import pages
from judge.web import jinja
from judge.web.models import Change, Opening, ScoreChange, Submission
from judge.web.openings import rejudge, window
from judge.web.staff.progress import board_rows
from judge.web.standings import standing
from judge.web.tokens import issue_token
from tests.support import ROOT, TWICE, write
from tests.web.site import logged_in, opened, person
from tests.web.staff import PLUS_TWO, RIGHT, SQUARE, Staff, rows, send, upload, words

FORM = {"minutes": 45, "time_zone": "UTC", "counts": "best"}


@pytest.fixture
def teacher(db, tmp_path, use_course):
    use_course(write(tmp_path, TWICE))
    return Staff()


@pytest.fixture
def mali(db):
    return person("001", name="Mali", section="1")


@pytest.fixture
def late(teacher, mali, grade_queued):
    """Mali's right answer, which came late and loses half."""
    sent = send(mali, opened("twice", minutes_ago=50, late_minutes=60, late_percent=50), RIGHT)
    grade_queued()
    return sent


def test_extra_time_that_changes_a_score_is_asked_about_and_recorded(late, mali):
    helper, opening = Staff("assistant"), late.opening
    question = helper.ask("extra_time", opening, mali, minutes=20)
    assert rows(question) == ["Mali 001 1.5 3"] and standing(mali, opening).adjusted.final == 1.5
    helper.agree(question)
    helper.post("extra_time", opening, mali, minutes=0)
    told = [row.partition(" The assistant")[0] for row in rows(helper.get("changes", opening))]
    assert told == [
        "Mali Extra time in minutes: 20 → 0 3 → 1.5",
        "Mali Extra time in minutes: 0 → 20 1.5 → 3",
    ]


def test_a_yes_holds_only_for_the_scores_that_were_shown(teacher, late, grade_queued):
    question = teacher.ask("lab_settings", late.opening, **FORM | {"minutes": 90})
    send(person("002", name="Dao"), late.opening, RIGHT)
    grade_queued()
    assert rows(teacher.agree(question)) == ["Mali 001 1.5 3", "Dao 002 1.5 3"]
    assert not Change.objects.exists()


@pytest.mark.parametrize(
    ("minutes_ago", "change", "warning"),
    [
        (-60, {"start": f"{timezone.now() - timedelta(days=1):%Y-%m-%dT%H:%M}"}, "ends at once"),
        (10, {"minutes": 5}, "ends at once"),
        (10, {"section": "2"}, "goes to other students"),
    ],
)
def test_settings_that_end_or_move_a_lab_need_a_yes(teacher, mali, minutes_ago, change, warning):
    person("002", section="2")
    opening = opened("twice", minutes_ago, section="1")
    before = Opening.objects.values().get()
    form = FORM | {"section": "1", "start": f"{opening.start:%Y-%m-%dT%H:%M}"} | change
    question = teacher.ask("lab_settings", opening, **form)
    assert warning in words(question) and Opening.objects.values().get() == before
    teacher.agree(question)
    assert list(Change.objects.get().fields) == list(change)


def test_start_now_is_refused_while_the_same_students_have_the_lab(teacher, mali):
    opened("twice")
    later = opened("twice", minutes_ago=-600, section="1")
    assert "already have this lab" in words(teacher.post("clock", later, action="start"))
    later.refresh_from_db()
    assert window(mali, later).state == "upcoming"


def test_five_minutes_can_be_added_after_the_end(teacher, mali):
    opening = opened("twice", minutes_ago=47.5)
    assert "Add 5 minutes" in words(teacher.get("board", opening))
    teacher.post("clock", opening, action="more")
    assert Opening.objects.get().minutes == 53


def test_fewer_attempts_rescore_but_a_judges_failure_stays_free(teacher, mali, grade_queued):
    opening = opened("twice")
    failed, _second, third = (send(mali, opening, code) for code in (SQUARE, PLUS_TWO, RIGHT))
    grade_queued()
    Submission.objects.filter(pk=failed.pk).update(score=None, verdict="judge_error")
    rejudge(opening, teacher.user)
    grade_queued()
    teacher.post("lab_settings", opening, **FORM | {"attempt_limit": 2})
    assert not ScoreChange.objects.exists()
    teacher.post("lab_settings", opening, **FORM | {"attempt_limit": 1})
    assert ScoreChange.objects.values_list("before", "after").get() == (3, 2)
    assert "past the limit" in words(logged_in(mali).get(f"/submissions/{third.pk}/"))


def test_late_work_shows_what_it_is_worth_everywhere(late, mali, client):
    browser = logged_in(mali)
    page = browser.get(f"/labs/{late.opening_id}/")
    assert "3 / 3" not in words(page) and rows(page)[-1].endswith("Accepted 1.5")
    assert "1.5 / 3 The judge gave 3." in words(browser.get(f"/submissions/{late.pk}/"))
    token = {"Authorization": f"Bearer {issue_token(mali.account)}"}
    answer = client.get(f"/api/v1/submissions/{late.pk}", headers=token).json()
    assert (answer["score"], answer["final_score"]) == (3, 1.5)
    assert answer["report"].endswith("It is worth 1.5.")


def test_right_work_that_is_late_is_not_stuck(late, mali, grade_queued):
    on_time = send(mali, late.opening, PLUS_TWO)
    Submission.objects.filter(pk=on_time.pk).update(received_at=late.opening.start)
    grade_queued()
    [row] = board_rows(late.opening)
    assert (row.stage, row.standing.submission) == ("solved", on_time)


def test_trials_leave_the_submission_that_counts_in_the_list(late, mali, grade_queued):
    for _each in range(11):
        send(mali, late.opening, SQUARE, kind="trial")
        grade_queued()
    listed = rows(logged_in(mali).get(f"/labs/{late.opening_id}/"))
    assert "Submission 1 counts" in listed[-1]


def test_failing_only_a_case_without_points_is_explained(teacher, mali, tmp_path, grade_queued):
    bank = TWICE["testcases/twice.yaml"].rstrip()
    bank += "\n          - {name: free, args: [0], points: 0, visible: true}\n"
    write(tmp_path, {"testcases/twice.yaml": bank})
    sent = send(mali, opened("twice"), "def twice(n):\n    return 2 * n or 1\n")
    grade_queued()
    page = words(logged_in(mali).get(f"/submissions/{sent.pk}/"))
    assert "Result Fails a case with no points" in page and "3 / 3 The case that fails" in page


def test_no_template_fixes_a_language_when_it_is_compiled():
    """Jinja works out a filter of a constant once, in the language of the first reader."""
    for folder in (pages.TEMPLATES, ROOT / "judge/web/templates"):
        for file in folder.rglob("*.html"):
            tree = jinja.environment(pages.environment().loader).parse(file.read_text("utf-8"))
            fixed = [f for f in tree.find_all(nodes.Filter) if isinstance(f.node, nodes.Const)]
            assert not {f.name for f in fixed} & {"verdict", "pick", "reason", "sentence"}, file


def test_downloads_say_what_may_still_change(teacher, mali):
    over = opened("twice", minutes_ago=100, section="2")
    running = opened("twice", section="1")
    assert "is not over" not in words(teacher.get("downloads", over))
    assert "is not over" in words(teacher.get("downloads", over, every=""))
    send(mali, running, RIGHT)
    page = words(teacher.post("downloads", running, file=upload("id,name,twice\n001,Mali,\n")))
    assert "Still being graded, so these cells are unchanged 1 Mali" in page
    assert "judge failed" not in page
    page = words(teacher.post("downloads", running, file=upload("id,name,twice\n9,Other,\n")))
    assert "same class" in page and "--column" not in page and "--roster" not in page
