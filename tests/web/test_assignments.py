"""Labs that are opened as one assignment, and the table of a term's scores."""

import base64
import re
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from judge.web.models import Assignment, Member, Opening
from judge.web.openings import window
from tests.cli.classroom import THRICE, TWO_LABS
from tests.support import write
from tests.web.site import logged_in, opened, person
from tests.web.staff import RIGHT, SQUARE, Staff, fields, rows, send, upload, words

BOTH = "?lab=twice&lab=thrice"
POLICY = """\
timezone: Asia/Bangkok
assignments:
  week3: {title: Week 3, labs: [twice, thrice], deadline: %s}
"""


def at(**later):
    return f"{timezone.now() + timedelta(**later):%Y-%m-%dT%H:%M}"


@pytest.fixture
def teacher(db, tmp_path, use_course):
    use_course(write(tmp_path, TWO_LABS))
    return Staff()


@pytest.fixture
def sheet(teacher):
    """Week 3, which section 1 has had for an hour."""
    whole = Assignment.objects.create(name="week3", title="Week 3")
    start = timezone.now().replace(second=0, microsecond=0) - timedelta(hours=1)
    terms = {"assignment": whole, "start": start, "minutes": 120, "section": "1"}
    return [opened(lab, **terms) for lab in ("twice", "thrice")]


def settings(teacher, opening, **edits):
    form = fields(teacher.get("lab_settings", opening), "settings")
    return teacher.ask("lab_settings", opening, **form | edits)


def test_the_policys_assignment_is_opened_with_its_name_and_deadline(teacher, tmp_path):
    write(tmp_path, {"policy.yaml": POLICY % (at(days=7)[:10] + " 23:59")})
    assert f'href="/staff/open/{BOTH}"' in teacher.get("home").text.replace("&amp;", "&")
    form = fields(teacher.client.get("/staff/open/" + BOTH), "opening")
    assert (form["title"], form["time_zone"]) == (["Week 3"], ["Asia/Bangkok"])
    teacher.post("open_new", query=BOTH, **form)
    made = [(o.lab, o.assignment.name, f"{o.end:%H:%M:%S}") for o in Opening.objects.order_by("pk")]
    assert made == [("twice", "week3", "16:59:00"), ("thrice", "week3", "16:59:00")]
    assert len({each.seed for each in Opening.objects.all()}) == 2
    write(tmp_path, {"policy.yaml": "assignments: 3"})
    assert "policy file cannot be read" in words(teacher.get("home"))


def test_a_deadline_holds_across_a_change_of_the_clocks(teacher, sheet):
    zone = "America/New_York"
    for days in (120, 240, 360):
        times = {
            "start": at(days=1)[:11] + "12:00",
            "end": at(days=days)[:11] + "12:00",
            "time_zone": zone,
        }
        teacher.post("lab_settings", sheet[0], title="Week 3", counts="best", section="1", **times)
        ends = {f"{o.end.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}" for o in Opening.objects.all()}
        assert ends == {times["end"]}


def test_an_assignment_is_opened_whole_or_not_at_all(teacher, tmp_path):
    form = {"title": "Week 1", "end": at(days=1), "time_zone": "UTC", "counts": "best"}
    assert "Tick 2 to" in words(teacher.get("open_new", lab="twice", together=""))
    for bad, said in (({"end": at(days=-1)}, "after the start"), ({"title": "Twice"}, "this name")):
        assert said in words(teacher.post("open_new", query=BOTH, **form | bad))
    alone = opened("thrice")
    assert "already have this lab" in words(teacher.post("open_new", query=BOTH, **form))
    alone.delete()
    write(tmp_path, {"reference/thrice/solution.py": "def thrice(n):\n    return 1 / 0\n"})
    assert teacher.post("open_new", query=BOTH, **form).status_code == 400
    assert not (Opening.objects.exists() or Assignment.objects.exists())


def test_one_deadline_one_total_and_one_column(teacher, sheet, grade_queued):
    mali, dao = person("001", name="Mali", section="1"), person("002", name="Dao", section="1")
    send(mali, sheet[0], SQUARE)
    send(mali, sheet[1], THRICE, "thrice.py")
    send(dao, sheet[0], RIGHT)
    grade_queued()
    assert re.search("Week 3 .* Total 4 / 6 .* twice 1 1 / 3", words(logged_in(mali).get("/")))

    late = {"end": at(minutes=-30), "late_minutes": 90, "late_percent": 50}
    question = settings(teacher, sheet[1], **late)
    assert rows(question) == [
        "Mali 001 twice 1 0.5",
        "Mali 001 thrice 3 1.5",
        "Dao 002 twice 3 1.5",
    ]
    teacher.agree(question)
    teacher.post("extra_time", sheet[0], mali, minutes=60)
    assert {window(mali, each).state for each in Opening.objects.all()} == {"open"}
    assert "1.5 → 3" in rows(teacher.get("changes", sheet[1]))[0]

    lines = teacher.get("download", sheet[1], "scores.csv").content.decode("utf-8-sig").split()
    assert lines[:2] == ["student,name,thrice,twice,week3,total,max,notes", "001,Mali,3,1,4,4,6,"]
    book = upload("id,twice,Week 3 (12)\n001,,\n002,,\n")
    data = re.search('base64,(.*?)"', teacher.post("downloads", sheet[0], file=book).text)[1]
    assert base64.b64decode(data) == b"id,twice,Week 3 (12)\n001,,8\n002,,3\n"
    teacher.post("clock", sheet[0], action="end")
    assert not Opening.objects.filter(closed_at=None).exists()


def test_starting_early_keeps_the_deadline_and_a_mistake_is_taken_back_whole(teacher, sheet):
    Opening.objects.update(start=sheet[0].start + timedelta(days=1))
    teacher.post("clock", sheet[1], action="start")
    assert {each.end for each in Opening.objects.all()} == {sheet[0].end + timedelta(days=1)}
    assert all(each.start <= timezone.now() for each in Opening.objects.all())
    teacher.post("delete", sheet[0])
    assert not (Opening.objects.exists() or Assignment.objects.exists())


def test_someone_who_moves_away_is_not_given_full_marks_for_half(teacher, sheet, grade_queued):
    mali = person("001", name="Mali", section="1")
    send(mali, sheet[0], RIGHT)
    grade_queued()
    Member.objects.filter(pk=mali.pk).update(section="2")
    assert "Total 3 / 6" in words(logged_in(mali).get("/"))
    assert ",0,3,3,3,6," in teacher.get("download", sheet[0], "scores.csv").text


def test_a_terms_scores_are_in_one_table(teacher, sheet, grade_queued):
    mali, dao = person("001", name="Mali", section="1"), person("002", name="Dao", section="1")
    send(mali, sheet[0], SQUARE)
    send(dao, sheet[1], THRICE, "thrice.py")
    send(person("003", name="Kit", section="2"), opened("twice", section="2"), RIGHT)
    grade_queued()
    teacher.post("override", sheet[0], dao, score=2, reason="Appeal")
    page = teacher.get("scores")
    assert "Student Week 3 / 6 Total / 6" in words(page) and "Mean 3 3" in words(page)
    assert rows(page) == ["Mali 001 1 1", "Dao 002 ✱ 5 5", "Kit 003 3 3"]
    by_lab = teacher.get("scores", labs="each", sort="twice")
    assert rows(by_lab) == ["Kit 003 3 - 3 3", "Dao 002 ✱ 2 3 ✱ 5 5", "Mali 001 1 0 1 1"]
    assert rows(teacher.get("scores", section="1", q="mal")) == ["Mali 001 1 1"]
    helper = Staff("assistant")
    Member.objects.filter(pk=helper.user.pk).update(sections=["2"])
    assert rows(helper.get("scores")) == ["Kit 003 3 3"]
