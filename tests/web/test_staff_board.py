import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from judge.web.models import Submission, User
from judge.web.staff.progress import board_rows
from judge.web.viewing import stored_result
from tests.support import TWICE, write
from tests.web import site
from tests.web.site import opened, person
from tests.web.staff import RIGHT, SQUARE, Staff, rows, send, words


@pytest.fixture
def teacher(db, tmp_path, use_course):
    use_course(write(tmp_path, TWICE))
    return Staff()


def test_the_board_says_who_is_where_and_why(db, grade_queued):
    teacher, opening = Staff(), opened(section="1")
    right, wrong, broken = site.RIGHT.decode(), site.WRONG.decode(), "def isBoardLegal(b:\n"
    work = {
        "solver": [wrong, right],
        "stuck1": [wrong],
        "stuck2": [broken, wrong],
        "typist": [broken],
        "absent": [],
    }
    for name, files in work.items():
        student = person(name, section="1")
        for code in files:
            send(student, opening, code)
    send(person("trier", section="1"), opening, right, kind="trial")
    own = send(teacher.user, opening, right)
    person("outsider", section="2")
    grade_queued()
    own.refresh_from_db()
    legal = [case.args[0] for case in stored_result(own).cases if case.expected]
    legal.append([[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 12, 15], [13, 14, 11, 0]])
    by_heart = f"def isBoardLegal(b):\n    return b in {legal}\n"
    lucky = send(person("lucky", section="1"), opening, by_heart)
    grade_queued()
    send(person("waiter", section="1"), opening, right)

    page = teacher.get("board", opening)
    figures = "8 Students 1 Solved 1 Full marks, not right 3 Stuck 1 Being graded 2 Not submitted"
    assert figures in words(page)
    troubles = "Count the blank as a tile 2 .* Compile error 1 .* Every wrong answer is False. 1"
    assert re.search(troubles, words(page))
    expected = [
        r"stuck1 Stuck Count the blank as a tile \d / 10 1",
        r"stuck2 Stuck Count the blank as a tile \d / 10 2",
        "typist Stuck Compile error 0 / 10 1",
        "lucky Full marks, not right .*Every wrong answer is False. 10 / 10 1",
        "waiter Being graded - 1",
        "absent Not submitted Has never logged in - -",
        "trier Not submitted Tried the examples - -",
        "solver Solved 10 / 10 2",
    ]
    for start, row in zip(expected, rows(page), strict=True):
        assert re.match(start, row)
    assert rows(teacher.get("live", opening, trouble="mistake:blank_counted")) == rows(page)[:2]
    assert rows(teacher.get("live", opening, stage="stuck", q="TYP")) == rows(page)[2:3]
    assert str(legal[0][1]) in words(teacher.get("submission", own))
    assert "full marks, but fails inputs" in words(teacher.get("submission", lucky))
    User.objects.filter(pk=teacher.user.account_id).update(language="th")
    assert "ยังติดอยู่ นับช่องว่าง" in words(teacher.get("board", opening))


@pytest.mark.parametrize(("counts", "stage"), [("best", "solved"), ("last", "stuck")])
def test_the_board_follows_the_score_that_counts(teacher, grade_queued, counts, stage):
    opening, student = opened("twice", counts=counts), person("001")
    send(student, opening, RIGHT)
    send(student, opening, SQUARE)
    grade_queued()
    assert [line.stage for line in board_rows(opening)] == [stage]


def test_the_board_tells_of_trouble_with_the_judge(teacher):
    opening = opened("twice")
    failed, _waiting = (send(person(name), opening, RIGHT) for name in "ab")
    assert "workers are running" not in words(teacher.get("live", opening))
    Submission.objects.update(received_at=timezone.now() - timedelta(minutes=3))
    Submission.objects.filter(pk=failed.pk).update(
        state="done", graded_at=timezone.now(), verdict="judge_error"
    )
    page = teacher.get("live", opening)
    assert "workers are running" in words(page)
    assert rows(page)[0].startswith("a Judge failed -")


@pytest.mark.parametrize("route", ["live", "submissions", "rejudges"])
def test_a_larger_class_takes_no_more_queries_and_reads_no_file(teacher, grade_queued, route):
    opening, queries = opened("twice"), []
    for names in ("a", "bcdef"):
        for name in names:
            student = person(name)
            send(student, opening, SQUARE)
            opening.extra_times.create(member=student, minutes=5)
            opening.overrides.create(member=student, score=2, reason="why")
        grade_queued()
        teacher.post("rejudges", opening)
        grade_queued()
        opening.rejudges.last().rows.update(before=0)
        with CaptureQueriesContext(connection) as captured:
            page = teacher.get(route, opening)
        queries.append([each["sql"] for each in captured])
    assert len(rows(page)) == 6
    assert len(queries[0]) == len(queries[1])
    assert not any('."content"' in sql or '."result"' in sql for sql in queries[1])


def test_any_submission_can_be_read_and_stays_text(teacher, grade_queued):
    opening, student = opened("twice"), person("<u>1", name="<u>Mali")
    code = "def twice(n):\n    print('<u>')\n    return '<u>'\n"
    sent = send(student, opening, code, "ก.py")
    junk = send(student, opening, "x = 1")
    Submission.objects.filter(pk=junk.pk).update(file_name="junk.ipynb")
    waiting = teacher.get("submission", sent)
    assert "Being graded" in words(waiting)
    grade_queued()
    pages = [teacher.get(name, opening) for name in ("board", "submissions")]
    pages += [waiting, teacher.get("submission", sent), teacher.get("student", opening, student)]
    assert all("&lt;u&gt;" in page.text and "<u>" not in page.text for page in pages)
    assert "Submission 1 of 2" in words(pages[3])
    assert "cannot be read as code" in words(teacher.get("submission", junk))
    file = teacher.get("submission_file", sent)
    assert (file.text, file["Content-Type"]) == (code, "application/octet-stream")
    assert file["Content-Disposition"] == "attachment; filename*=utf-8''%E0%B8%81.py"
