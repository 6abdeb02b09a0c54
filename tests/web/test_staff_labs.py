from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from judge.web.models import Opening, Submission
from judge.web.openings import window
from judge.web.standings import standing
from judge.web.submitting import Refused
from tests.support import TWICE, write
from tests.web.site import logged_in, opened, person
from tests.web.staff import RIGHT, SQUARE, Staff, rows, send, words

FORM = {"minutes": 45, "time_zone": "UTC", "counts": "best"}
BANK, SOLUTION = "testcases/twice.yaml", "reference/twice/solution.py"


@pytest.fixture
def teacher(db, tmp_path, use_course):
    use_course(write(tmp_path, TWICE))
    return Staff()


@pytest.fixture
def mali(db):
    return person("001", name="Mali", section="1")


def open_twice(teacher, **changes):
    return teacher.post("open_new", query="?lab=twice", **FORM | changes)


def test_the_form_offers_the_banks_length(db):
    assert 'name="minutes" value="45"' in Staff().get("open_new", lab="fifteen").text


def test_a_lab_opens_for_a_section_at_a_time_in_a_zone(teacher, mali):
    day = (timezone.now() + timedelta(days=3)).date()
    rules = {"attempt_limit": 3, "counts": "last", "late_minutes": 10, "late_percent": 25}
    open_twice(teacher, section="1", start=f"{day}T09:00", time_zone="Asia/Bangkok", **rules)
    opening = Opening.objects.get()
    assert opening.start == datetime.fromisoformat(f"{day}T02:00+00:00")
    assert (opening.section, opening.minutes, opening.created_by) == ("1", 45, teacher.user)
    assert {name: getattr(opening, name) for name in rules} == rules
    assert f'value="{day}T09:00"' in teacher.get("lab_settings", opening).text
    assert window(mali, opening).state == "upcoming"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"minutes": 0}, "greater than or equal to 1"),
        ({"minutes": 10**30}, "less than or equal to"),
        ({"start": "2569-12-25T09:00"}, "more than a year away"),
        ({"start": "0001-01-01T00:00", "time_zone": "Asia/Bangkok"}, "more than a year away"),
        ({"start": "yesterday"}, "valid date"),
        ({"start": f"{timezone.now() - timedelta(hours=7):%Y-%m-%dT%H:%M}"}, "over already"),
        ({"start": "2025-10-26T02:30", "time_zone": "Europe/Berlin"}, "may be ambiguous"),
        ({"time_zone": "../../x"}, "valid choice"),
        ({"section": "9"}, "valid choice"),
        ({"late_percent": 10}, "needs some minutes"),
        ({"late_minutes": 5, "late_percent": "nan"}, "Enter a number"),
    ],
    ids=str,
)
def test_a_form_that_cannot_be_meant_opens_nothing(teacher, changes, message):
    page = open_twice(teacher, **changes)
    assert message in words(page)
    assert (page.status_code, Opening.objects.count()) == (400, 0)


def test_a_student_never_has_one_lab_twice_at_once(teacher, mali):
    person("002", section="2")
    assert [open_twice(teacher, section=each).status_code for each in "12"] == [200, 200]
    for section in ("1", ""):
        assert "already have this lab" in words(open_twice(teacher, section=section))


def test_a_broken_bank_is_named_and_open_labs_go_on(teacher, tmp_path):
    opening = opened("twice")
    write(tmp_path, {BANK: "format: 1\nfunctoins: {}\n"})
    for page in (open_twice(teacher), teacher.post("rejudges", opening)):
        assert "twice.yaml" in words(page) and "functoins" in words(page)
    assert teacher.get("board", opening).status_code == 200
    assert (Opening.objects.count(), opening.rejudges.count()) == (1, 0)


@pytest.mark.parametrize(
    ("solution", "case", "told"),
    [
        ("def twice(n:", "{args: [1]}", "solution.py failed"),
        ("def twice(n): return n // 0", "{args: [1]}", "solution.py failed"),
        ("def twice(n): return 2 * n", "{args: [1], expected: 3}", "The bank expects 3"),
        ("def twice(n): return 2 * n", "{generator: numbers}", "generators.py failed"),
    ],
)
def test_a_lab_that_could_score_nobody_is_neither_opened_nor_rejudged(
    teacher, mali, tmp_path, grade_queued, solution, case, told
):
    opening = opened("twice", minutes_ago=60)
    Submission.objects.create(
        member=mali, opening=opening, state="done", graded_at=timezone.now(), score=3
    )
    functions = "functions: {twice: {params: {n: int}, returns: int}}"
    broken = {
        "testcases/twice.yaml": f"format: 1\n{functions}\ncases: [{case}]",
        "reference/twice/solution.py": solution,
        "reference/twice/generators.py": "def numbers(rng, count): return [[1 // 0]]",
    }
    write(tmp_path, broken)
    for page in (open_twice(teacher), teacher.post("rejudges", opening)):
        assert told in words(page)
    grade_queued()
    assert Opening.objects.get().version_id == opening.version_id
    assert standing(mali, opening).adjusted.final == 3


def test_saving_the_settings_does_not_move_the_start(teacher, mali):
    opening = opened("twice", time_zone="Asia/Bangkok")
    start = opening.start
    typed = f"{start.astimezone(ZoneInfo('Asia/Bangkok')):%Y-%m-%dT%H:%M}"
    teacher.post("lab_settings", opening, **FORM | {"start": typed, "time_zone": "Asia/Bangkok"})
    send(mali, opening, RIGHT)
    teacher.post("lab_settings", opening, **FORM | {"minutes": 50})
    opening.refresh_from_db()
    assert (opening.start, opening.minutes) == (start, 50)


def test_the_clock_starts_runs_longer_ends_and_resumes(teacher, mali):
    opening = opened("twice", minutes_ago=-60)

    def press(action):
        page = words(teacher.post("clock", opening, action=action))
        opening.refresh_from_db()
        return window(mali, opening).state, opening.minutes, page

    assert press("end")[:2] == ("upcoming", 45)
    assert press("start")[:2] == ("open", 45)
    start = opening.start
    assert "Nothing was changed" in press("start")[2] and opening.start == start
    assert press("more")[:2] == ("open", 50)
    assert press("end")[:2] == press("more")[:2] == ("closed", 50)
    assert "may have seen" in words(teacher.ask("clock", opening, action="resume"))
    assert press("resume")[:2] == ("open", 50)


def test_only_a_lab_without_students_work_can_be_deleted(teacher, mali):
    used, tried = opened("twice"), opened("twice")
    send(mali, used, RIGHT)
    send(teacher.user, tried, RIGHT)
    assert "so it is kept" in words(teacher.post("delete", used))
    teacher.post("delete", tried)
    assert (list(Opening.objects.all()), Submission.objects.get().member) == ([used], mali)


def test_extra_time_is_for_one_student_and_only_an_instructor_reopens(teacher, mali):
    opening, other, helper = opened("twice", minutes_ago=50), person("002"), Staff("assistant")
    assert "only an instructor" in words(helper.post("extra_time", opening, mali, minutes=20))
    assert not opening.extra_times.exists()
    question = teacher.ask("extra_time", opening, mali, minutes=20)
    assert "may have seen" in words(question) and not opening.extra_times.exists()
    teacher.agree(question)
    send(mali, opening, RIGHT)
    with pytest.raises(Refused):
        send(other, opening, RIGHT)
    assert "Extra time only" in words(teacher.get("board", opening))
    helper.post("extra_time", opening, mali, minutes=0)
    assert window(mali, opening).state == "closed"


def test_an_override_needs_a_reason_and_keeps_its_history(teacher, mali, grade_queued):
    opening = opened("twice")
    send(mali, opening, SQUARE)
    grade_queued()

    def override(**form):
        page = teacher.post("override", opening, mali, **form)
        return page.status_code, standing(mali, opening).adjusted.final

    for bad in ({"reason": " "}, {"score": 4}, {"score": -1}, {"score": ""}):
        assert override(**{"score": 2, "reason": "why"} | bad) == (400, 1)
    assert override(score=2.5, reason="Appeal upheld") == (200, 2.5)
    assert "Appeal upheld" in words(logged_in(mali).get(f"/labs/{opening.pk}/"))
    assert override(withdraw="", reason="Wrong student") == (200, 1)
    page = words(teacher.get("student", opening, mali))
    assert "Override: 2.5 → - Wrong student 2.5 → 1 The instructor" in page
    assert "Override: - → 2.5 Appeal upheld 1 → 2.5 The instructor" in page


def test_a_rejudge_lists_what_a_fix_changed(teacher, mali, tmp_path, grade_queued):
    write(tmp_path, {SOLUTION: SQUARE})
    opening, dao, kit = opened("twice"), person("002", name="Dao"), person("003", name="Kit")
    for student, code in ((mali, RIGHT), (dao, SQUARE), (kit, SQUARE), (teacher.user, RIGHT)):
        send(student, opening, code)
    teacher.post("override", opening, kit, score=2, reason="Kept")
    grade_queued()
    assert "changed on disk" not in words(teacher.get("board", opening))
    write(tmp_path, {SOLUTION: RIGHT})
    assert "changed on disk" in words(teacher.get("board", opening))

    assert "0 / 3 Graded again" in words(teacher.post("rejudges", opening))
    assert "A rejudge is running" in words(teacher.post("rejudges", opening))
    grade_queued()
    page = teacher.get("rejudges", opening)
    assert "3 / 3 Graded again 3 Submissions that changed 2 Final scores" in words(page)
    assert rows(page)[:2] == ["Mali 001 1 3", "Dao 002 3 1"]
    assert "changed on disk" not in words(page)

    first = opening.rejudges.get()
    send(dao, opening, RIGHT)
    teacher.post("override", opening, mali, score=2, reason="Later")
    teacher.post("rejudges", opening)
    grade_queued()
    assert "No score changed" in words(teacher.get("rejudges", opening))
    assert rows(teacher.get("rejudges", opening, show=first.pk)) == rows(page)
