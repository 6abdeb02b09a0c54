"""The website's files, set beside those that the command line makes from its zip."""

import base64
import csv
import io
import re
import zipfile
from datetime import timedelta

import pytest
from openpyxl import load_workbook

from judge.web.models import Member, Submission
from tests.gradebook.books import SYSTEMS, book
from tests.support import TWICE, labjudge, write
from tests.web import site
from tests.web.site import opened, person
from tests.web.staff import PLUS_TWO, RIGHT, SQUARE, Staff, send, upload, words


@pytest.fixture
def teacher(db, tmp_path, use_course):
    other = {name.replace("twice", "other"): text for name, text in TWICE.items()}
    use_course(write(tmp_path / "course", TWICE | other))
    return Staff()


def table(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


def sheet(data):
    return list(load_workbook(io.BytesIO(data)).active.values)


def files(response):
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def succeed(*arguments, cwd):
    done = labjudge(*arguments, cwd=cwd)
    assert done.returncode == 0, done.stderr


def test_scores_and_gradebooks_are_the_command_lines(db, tmp_path, grade_queued):
    teacher, roster = Staff(), book("plain") + "0066004,=1+1,2,fourth@example.edu,,\n"
    teacher.post("roster", file=upload(roster))
    ann, bob, _somchai, fourth = Member.objects.filter(role="student").order_by("username")
    opening = opened(seed=2**62 + 5)
    work = [(ann, site.RIGHT), (ann, site.WRONG), (bob, site.WRONG), (fourth, b"def isBoardLegal(")]
    for student, code in work:
        send(student, opening, code.decode(), "lab7.py")
    grade_queued()
    teacher.post("override", opening, fourth, score=2.5, reason="Appeal")
    override = "labs: {fifteen: {overrides: {'0066004': {score: 2.5, reason: Appeal}}}}"
    zipped = teacher.get("download", opening, "submissions.zip").getvalue()
    write(tmp_path, {"FILE.zip": zipped, "roster.csv": roster, "policy.yaml": override})

    shown = re.search(r"labjudge (grade FILE\.zip .*?)<", teacher.get("downloads", opening).text)
    succeed(*shown[1].split(), "--roster", "roster.csv", "--policy", "policy.yaml", cwd=tmp_path)
    scores = teacher.get("download", opening, "scores.csv")
    assert scores.content == (tmp_path / "out/scores.csv").read_bytes()
    assert [row[2] for row in table(scores)[1:]] == ["10", table(scores)[2][2], "0", "2.5"]
    assert 0 < int(table(scores)[2][2]) < 10

    for system in SYSTEMS:
        write(tmp_path, {f"{system}.csv": book(system).encode()})
        succeed("export", "--gradebook", f"{system}.csv", "--lab", "fifteen", cwd=tmp_path)
        page = teacher.post("downloads", opening, file=upload(book(system), f"{system}.csv"))
        filled = base64.b64decode(re.search(r'base64,(.*?)"', page.text)[1])
        assert filled == (tmp_path / "out" / f"{system}.csv").read_bytes() != book(system).encode()
        assert "not in the gradebook 1 =1+1 (0066004)" in words(page)
    workbook = teacher.get("download", opening, "scores.xlsx").content
    assert sheet(workbook) == sheet((tmp_path / "out/scores.xlsx").read_bytes())


def test_late_work_loses_its_penalty_unless_the_student_has_extra_time(teacher, grade_queued):
    opening = opened("twice", minutes_ago=50, late_minutes=30, late_percent=50)
    late, excused, earlier = person("a"), person("b"), person("c")
    teacher.post("extra_time", opening, excused, minutes=20)
    in_time = send(earlier, opening, PLUS_TWO)
    for student in (late, excused, earlier):
        send(student, opening, RIGHT)
    Submission.objects.filter(pk=in_time.pk).update(received_at=opening.end - timedelta(minutes=1))
    grade_queued()
    scores = table(teacher.get("download", opening, "scores.csv"))[1:]
    assert [row[2] for row in scores] == ["1.5", "3", "2"]
    assert "raw 3, adjustment -1.5, final 1.5" in scores[0][-1]
    assert files(teacher.get("download", opening, "submissions.zip"))["c/twice.py"] == PLUS_TWO


def test_work_that_waits_is_never_a_zero(teacher):
    opening = opened("twice")
    send(person("a"), opening, RIGHT)
    _header, row = table(teacher.get("download", opening, "scores.csv"))
    assert row[2:4] == ["", ""] and "still being graded" in row[-1]
    assert "1 submission is still being graded" in words(teacher.get("downloads", opening))
    assert files(teacher.get("download", opening, "submissions.zip")) == {"a/twice.py": RIGHT}


def test_grade_reads_every_attempt_whatever_the_ids(teacher, tmp_path, grade_queued):
    opening = opened("twice")
    for name in ("../x", "..", "a/b", "a:b", "ก"):
        send(student := person(name), opening, SQUARE)
    send(student, opening, RIGHT, "คำตอบ.py")
    send(student, opening, RIGHT, kind="trial")
    send(teacher.user, opening, RIGHT)
    grade_queued()
    write(tmp_path, {"all.zip": teacher.get("download", opening, "attempts.zip").getvalue()})
    succeed("grade", "all.zip", "--course", "course", "--lab", "twice", cwd=tmp_path)
    with (tmp_path / "out/scores.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: row["twice"] for row in csv.DictReader(file)}
    ones = ("_..001", "_._x.001", "a_b.001", "a_b~2.001", "ก.001")
    assert scores == dict.fromkeys(ones, "1") | {"ก.002": "3"}
    succeed("similar", "all.zip", "--course", "course", "--lab", "twice", cwd=tmp_path)


def test_sections_resits_and_labs_come_together(teacher, grade_queued):
    one, two, resitter = (
        person("a", section="1"),
        person("b", section="2"),
        person("c", section="1"),
    )
    first, second = opened("twice", 30, section="1"), opened("twice", 20, section="2")
    resit, other = opened("twice", 10), opened("other", section="2")
    opened("other", minutes_ago=-60)
    send(one, first, PLUS_TWO)
    send(two, second, RIGHT)
    send(two, other, SQUARE)
    send(resitter, first, RIGHT)
    send(resitter, resit, SQUARE)
    grade_queued()

    def scores(*route, **query):
        return [" ".join(row[:1] + row[2:-2]) for row in table(teacher.get(*route, **query))]

    assert scores("download", first, "scores.csv")[1:] == ["a 2 2", "c 3 3"]
    assert scores("download", first, "scores.csv", every="")[1:] == ["a 2 2", "b 3 3", "c 1 1"]
    everything = ["student other twice total", "a  2 2", "b 1 3 4", "c  1 1"]
    assert scores("course_scores", "csv") == everything
    assert teacher.get("course_scores", "xlsx")["Content-Type"].endswith("spreadsheetml.sheet")


def test_a_student_who_left_keeps_their_row(teacher, grade_queued):
    opening = opened("twice", section="1")
    send(person("moved", section="1"), opening, RIGHT)
    send(person("removed", section="1"), opening, SQUARE)
    grade_queued()
    Member.objects.filter(username="moved").update(section="2")
    Member.objects.filter(username="removed").update(is_active=False)
    scores = table(teacher.get("download", opening, "scores.csv"))[1:]
    assert [row[:3] for row in scores] == [["moved", "", "3"], ["removed", "", "1"]]


def test_an_unclear_column_is_asked_for_by_the_forms_own_field(teacher):
    opening, gradebook = opened("twice"), "id,name,Quiz,Week 2\n001,Mali,,\n"
    person("001")
    page = teacher.post("downloads", opening, file=upload(gradebook))
    assert page.status_code == 400
    assert "“Column”" in words(page) and "Week 2" in words(page) and "--column" not in page.text
    page = teacher.post("downloads", opening, file=upload(gradebook), column="Week 2")
    assert "1 score in the column Week 2" in words(page)
