"""Marking by hand, and what becomes of marks when the work, the rubric or the class changes."""

import csv
import io
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from judge.web.models import Change, Course, Criterion, Deduction, Mark, Opening, SecondLook
from judge.web.openings import rejudge
from judge.web.standings import standing
from judge.web.tokens import issue_token
from tests.support import TWICE, labjudge, write
from tests.web.servers import Served
from tests.web.site import logged_in, opened, person
from tests.web.staff import PLUS_TWO, RIGHT, SQUARE, Staff, fields, rows, send, upload, words
from tests.web.test_backups import contents

RUBRIC = """
        rubric:
          Style: {points: 3, deductions: {Unclear names: 1, Untidy: 2.5}}
          Explanation: 2
"""
MARKED = TWICE | {"testcases/twice.yaml": TWICE["testcases/twice.yaml"].rstrip() + RUBRIC}


@pytest.fixture
def lab(db, tmp_path, use_course, grade_queued):
    """Amy's answer is right, and Bob's gets 1 of 3."""
    use_course(write(tmp_path, MARKED))
    amy, bob = person("amy", name="Amy", section="1"), person("bob", name="Bob", section="2")
    opening = opened("twice")
    send(amy, opening, RIGHT)
    send(bob, opening, SQUARE)
    grade_queued()
    names, untidy = Deduction.objects.values_list("pk", flat=True)
    staff = {"teacher": Staff(), "helper": Staff("assistant")}
    return SimpleNamespace(opening=opening, amy=amy, bob=bob, names=names, untidy=untidy, **staff)


def form_of(marker, opening, student):
    return fields(marker.get("mark", opening, student), "marking")


def mark(marker, opening, student, **found):
    return marker.post("mark", opening, student, **form_of(marker, opening, student) | found)


def final(student, opening):
    return standing(student, Opening.objects.get(pk=opening.pk)).adjusted.final


def exported(lab):
    text = lab.teacher.get("download", lab.opening, "scores.csv").content.decode("utf-8-sig")
    return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}


def edit_rubric(lab, form=None, **edits):
    form = form or fields(lab.teacher.get("rubric", lab.opening), "rubric")
    return lab.teacher.ask("rubric", lab.opening, **form | edits)


def told(lab):
    return [row.partition(" The ")[0] for row in rows(lab.teacher.get("changes", lab.opening))]


def test_marks_are_hidden_until_they_are_released_and_then_are_in_every_score(lab):
    amy, pk = logged_in(lab.amy), lab.opening.pk
    api = {"headers": {"Authorization": f"Bearer {issue_token(lab.amy.account)}"}}
    comment = {"at": "2:twice.py", "comment": "<i>Why</i> two?", "remark": "Well done"}
    mark(lab.helper, lab.opening, lab.amy, ticked=lab.names, **comment)
    assert amy.get(f"/labs/{pk}/marks/").status_code == 404
    assert "Your score 3 / 3" in words(amy.get(f"/labs/{pk}/")) + words(amy.get("/"))
    assert amy.get("/api/v1/labs", **api).json()["labs"][0]["score"] == 3
    assert [row["twice"] for row in exported(lab).values()] == ["", ""]

    question = lab.teacher.ask("release", lab.opening)
    assert rows(question) == ["Amy amy 3 7"] and "on another submission: 1" in words(question)
    lab.teacher.agree(question)
    page = words(amy.get(f"/labs/{pk}/marks/"))
    assert "7 / 8 From the judge 3 / 3 Style 2 / 3 Unclear names -1 Explanation 2 / 2 Well" in page
    assert "2 * n <i>Why</i> two?" in page and "Untidy" not in page
    assert "Your score 7 / 8" in words(amy.get("/"))
    shown = amy.get("/api/v1/labs", **api).json()["labs"][0]
    assert (shown["score"], shown["max_score"]) == (7, 8)
    sheet = exported(lab)
    assert [*sheet["amy"].values()][2:] == ["7", "3", "2", "2", "7", "8", ""]
    assert sheet["bob"]["twice"] == "" and "still to come" in sheet["bob"]["notes"]
    book = upload("id,twice (16)\namy,\nbob,5\n")
    filled = lab.teacher.post("downloads", lab.opening, file=book)
    assert "Marks by hand are still to come, so these cells are unchanged 1 bob" in words(filled)

    lab.teacher.post("release", lab.opening, hide="")
    assert amy.get(f"/labs/{pk}/marks/").status_code == 404
    assert told(lab) == [
        "Marks by hand: Released → Not released 1 student Amy 7 → 3",
        "Marks by hand: Not released → Released 1 student Amy 3 → 7",
        "Amy Marks by hand: - → 4 -",
    ]


def test_two_markers_get_different_students_and_never_overwrite_each_other(lab):
    first, second = (each.post("mark_next", lab.opening) for each in (lab.helper, lab.teacher))
    assert ("<h1>Amy" in first.text, "<h1>Bob" in second.text) == (True, True)
    seen = lab.teacher.get("mark", lab.opening, lab.amy)
    assert "The assistant is marking this now" in words(seen)
    mine = fields(seen, "marking") | {"ticked": lab.untidy, "at": "1:twice.py", "comment": "Mine"}
    done = mark(lab.helper, lab.opening, lab.amy, ticked=lab.names, at="2:twice.py", comment="Its")
    assert "Nobody else is waiting" in words(done)

    refused = lab.teacher.ask("mark", lab.opening, lab.amy, **mine)
    assert refused.status_code == 409 and "The assistant saved these marks" in words(refused)
    assert Mark.objects.get(member=lab.amy).ticked == [lab.names]
    lab.teacher.post("mark", lab.opening, lab.amy, **fields(refused, "marking"))
    saved = Mark.objects.get(member=lab.amy)
    assert (saved.ticked, [text for *_at, text in saved.comments]) == (
        [lab.untidy],
        ["Mine", "Its"],
    )


def test_a_marker_who_went_home_holds_nobody_for_long(lab):
    lab.helper.post("mark_next", lab.opening)
    Mark.objects.update(claimed_at=timezone.now() - timedelta(minutes=16))
    assert "<h1>Amy" in lab.teacher.post("mark_next", lab.opening).text


def test_a_form_that_is_sent_twice_is_saved_once(lab):
    form = form_of(lab.helper, lab.opening, lab.amy)
    answers = [lab.helper.ask("mark", lab.opening, lab.amy, **form) for _twice in "12"]
    assert ["<h1>Bob" in each.text for each in answers] == [True, True]
    assert Mark.objects.get(member=lab.amy).revision == 1


def test_a_changed_deduction_changes_everyone_in_every_section(lab, grade_queued):
    cat, later = person("cat", name="Cat", section="3"), opened("twice", section="3")
    send(cat, later, RIGHT)
    grade_queued()
    for student, opening in ((lab.amy, lab.opening), (lab.bob, lab.opening), (cat, later)):
        mark(lab.helper, opening, student, ticked=[lab.names] + [lab.untidy] * (student == lab.bob))
    old_tab = fields(lab.teacher.get("rubric", lab.opening), "rubric")
    lab.teacher.post("release", lab.opening)
    question = edit_rubric(lab, **{f"deduction-{lab.names}-points": 0.25})
    assert rows(question) == ["Amy amy 7 7.75", "Bob bob 3 3.25"]
    assert "before their release: 1" in words(question) and final(lab.amy, lab.opening) == 7
    lab.teacher.agree(question)
    assert told(lab)[0].startswith("Rubric · Style: Unclear names: -1 → -0.25 2 students")
    lab.teacher.agree(edit_rubric(lab, old_tab, **{f"deduction-{lab.untidy}-remove": "on"}))
    lab.teacher.post("release", later)
    assert (final(lab.bob, lab.opening), final(cat, later)) == (5.75, 7.75)
    assert lab.bob.marks.get().ticked == [lab.names]


def test_a_new_criterion_is_not_given_away_and_a_new_deduction_is_for_all(lab):
    style = Criterion.objects.first().pk
    mark(lab.helper, lab.opening, lab.amy, **{f"new-{style}": "Long", f"new-{style}-points": 0.5})
    old_tab = form_of(lab.helper, lab.opening, lab.bob)
    assert "Long -0.5" in words(lab.helper.get("mark", lab.opening, lab.bob))
    lab.teacher.post("release", lab.opening)
    lab.teacher.agree(edit_rubric(lab, **{"new": "Tests", "new-points": 4}))
    lab.helper.post("mark", lab.opening, lab.bob, **old_tab)
    listed = rows(lab.helper.get("marking", lab.opening))
    assert [row.partition(" The")[0] for row in listed] == [
        "Amy amy To mark again 3 / 3 4.5 / 9",
        "Bob bob To mark again 1 / 3 5 / 9",
    ]
    assert exported(lab)["amy"]["twice"] == ""
    mark(lab.helper, lab.opening, lab.amy)
    assert (exported(lab)["amy"]["twice"], exported(lab)["amy"]["max"]) == ("11.5", "12")


def test_a_resubmission_keeps_the_marks_and_moves_the_comments(lab, grade_queued):
    comments = {"at": ["1:twice.py", "2:twice.py"], "comment": ["No docstring", "Not twice"]}
    mark(lab.helper, lab.opening, lab.bob, ticked=lab.names, **comments)
    lab.teacher.post("release", lab.opening)
    read = form_of(lab.helper, lab.opening, lab.bob)
    send(lab.bob, lab.opening, "# Better\n" + RIGHT)
    grade_queued()
    lab.helper.post("mark", lab.opening, lab.bob, **read)
    row = exported(lab)["bob"]
    assert row["twice"] == "7" and "another submission" in row["notes"]
    assert "n * n Not twice" in words(logged_in(lab.bob).get(f"/labs/{lab.opening.pk}/marks/"))
    assert "To mark again" in rows(lab.helper.get("marking", lab.opening))[1]
    again = form_of(lab.helper, lab.opening, lab.bob)
    assert [*zip(again["at"], again["comment"], strict=True)] == [
        ("0:twice.py", "Not twice"),
        ("2:twice.py", "No docstring"),
    ]
    lab.helper.post("mark", lab.opening, lab.bob, **again)
    assert exported(lab)["bob"]["notes"] == ""


def test_marks_with_a_rejudge_a_late_penalty_and_an_override(lab, tmp_path, grade_queued):
    for student in (lab.amy, lab.bob):
        mark(lab.helper, lab.opening, student)
    lab.teacher.post("release", lab.opening)
    write(tmp_path, {"reference/twice/solution.py": SQUARE})
    rejudge(Opening.objects.get(), lab.teacher.user)
    grade_queued()
    assert told(lab)[0] == "Rejudge 2 students Amy 8 → 6 Bob 6 → 8"

    early = timezone.now() - timedelta(minutes=50)
    Opening.objects.update(start=early, late_minutes=60, late_percent=50)
    lab.amy.submissions.update(received_at=early)
    assert (final(lab.amy, lab.opening), final(lab.bob, lab.opening)) == (6, 4)
    send(lab.amy, Opening.objects.get(), SQUARE)  # Worth 1.5 against 1, but 4 against 6 in all.
    grade_queued()
    assert (final(lab.amy, lab.opening), exported(lab)["amy"]["notes"]) == (6, "")

    lab.teacher.post("override", lab.opening, lab.bob, score=7.5, reason="Appeal")
    mark(lab.helper, lab.opening, lab.bob, ticked=lab.untidy)
    lab.teacher.post("release", lab.opening, hide="")
    assert exported(lab)["bob"]["twice"] == "7.5"
    assert "Your score 7.5 / 8" in words(logged_in(lab.bob).get("/"))


def test_a_second_look_is_asked_for_answered_and_recorded(lab):
    mark(lab.helper, lab.opening, lab.amy, ticked=lab.untidy)
    lab.teacher.post("release", lab.opening)
    amy, address = logged_in(lab.amy), f"/labs/{lab.opening.pk}/marks/"
    assert logged_in(lab.bob).post(address, {"question": "Mine?"}).status_code == 404
    assert [amy.post(address, {"question": text}).status_code for text in " ab"] == [400, 302, 400]
    assert "Second look asked: 1" in words(lab.helper.get("home"))
    form = fields(lab.helper.post("mark_next", lab.opening), "marking")
    question = lab.helper.ask(
        "mark", lab.opening, lab.amy, **form | {"ticked": [], "answer": "Yes"}
    )
    assert rows(question) == ["Amy amy 5.5 8"] and not SecondLook.objects.get().answer
    lab.helper.agree(question)
    assert told(lab)[0] == "Amy Marks by hand: 2.5 → 5 Second looks answered: 0 → 1 Yes 5.5 → 8"
    assert "8 / 8" in words(amy.get(address)) and "Yes" in words(amy.get(address))
    for _more in range(3):
        last = amy.post(address, {"question": "Again"})
        mark(lab.helper, lab.opening, lab.amy, answer="No")
    assert "which is the limit" in words(last) and SecondLook.objects.count() == 3


def test_a_group_that_behaves_alike_is_marked_at_once(lab, grade_queued):
    alike = "# Mine\ndef twice(n):\n    return n ** 2\n"
    codes = {"cat": alike, "dao": SQUARE, "eve": SQUARE, "fay": PLUS_TWO}
    sent = {name: send(person(name), lab.opening, code) for name, code in codes.items()}
    grade_queued()
    assert "3 others behave alike" in words(lab.helper.get("mark", lab.opening, lab.bob))
    mark(lab.teacher, lab.opening, sent["eve"].member)
    comments = {"at": ["1:twice.py", "2:twice.py"], "comment": ["No docstring", "Not twice"]}
    chosen = [each.pk for each in sent.values()]
    done = mark(lab.helper, lab.opening, lab.bob, ticked=lab.names, alike=chosen, **comments)
    assert "given to 2 others" in words(done) and "by now: 2" in words(done)
    marks = {each.member.username: each for each in Mark.objects.filter(revision=1)}
    assert [name for name in sorted(marks) if marks[name].ticked] == ["bob", "cat", "dao"]
    assert marks["cat"].comments == [["twice.py", 2, "No docstring"]]
    assert marks["dao"].comments == marks["bob"].comments and Change.objects.count() == 4


def test_an_assistant_marks_only_their_own_sections(lab, grade_queued):
    twin = send(person("cat", section="1"), lab.opening, SQUARE)
    grade_queued()
    mark(lab.teacher, lab.opening, lab.amy, at="1:twice.py", comment="Of another section", stay="")
    type(lab.helper.user).objects.filter(pk=lab.helper.user.pk).update(sections=["2"])
    page = lab.helper.post("mark_next", lab.opening)
    assert "<h1>Bob" in page.text and "Of another section" not in page.text
    assert "Of another section" in lab.teacher.get("mark", lab.opening, lab.bob).text
    assert "Nobody else" in words(mark(lab.helper, lab.opening, lab.bob, alike=twin.pk))
    assert lab.helper.get("mark", lab.opening, lab.amy).status_code == 404
    assert not twin.member.marks.filter(revision=1).exists()


def test_bad_input_is_refused_and_nothing_typed_is_lost(lab):
    style = Criterion.objects.first().pk
    kept = {"at": "2:twice.py", "comment": "Kept", "ticked": lab.names}
    for bad in (
        {f"other-{style}": "-1"},
        {f"other-{style}": "nan"},
        {f"new-{style}": "No points"},
        {"remark": "x" * 2001},
        {"at": ["2:twice.py"] * 201, "comment": ["Kept"] * 201},
    ):
        page = mark(lab.helper, lab.opening, lab.amy, **kept | bad)
        again = fields(page, "marking")
        assert (page.status_code, again["ticked"]) == (400, [str(lab.names)]), bad
        assert "Kept" in again["comment"] and 'role="alert"' in page.text
    others = lab.bob.submissions.get().pk
    assert mark(lab.helper, lab.opening, lab.amy, submission=others).status_code == 404
    for bad in ({"new": "style", "new-points": 1}, {f"criterion-{style}-points": 0}):
        assert edit_rubric(lab, **bad).status_code == 400
    assert not Mark.objects.exists() and Opening.objects.get().rubric_points == 5


def test_a_new_term_starts_from_the_last_ones_rubric(lab):
    edit_rubric(lab, **{"new": "Tests", "new-points": 4})
    following = Course.objects.create(slug="next", previous=lab.opening.course)
    assert opened("twice", course=following).rubric_points == 9
    lab.teacher.post("rubric_from_bank", lab.opening)
    assert [*Opening.objects.order_by("pk").values_list("rubric_points", flat=True)] == [5, 9]
    mark(lab.helper, lab.opening, lab.amy, ticked=Deduction.objects.last().pk)
    assert "Nothing was changed" in words(lab.teacher.post("rubric_from_bank", lab.opening))


def test_a_poll_costs_no_more_with_marks_and_tells_of_their_release(lab):
    amy, address = logged_in(lab.amy), f"/labs/{lab.opening.pk}/"
    mark(lab.helper, lab.opening, lab.amy)

    def idle_poll():
        amy.get(address)
        seen = amy.get(address, {"seen": ""}).json()["version"]
        with CaptureQueriesContext(connection) as queries:
            assert amy.get(address, {"seen": seen}).status_code == 204
        assert not any("labjudge_mark" in q["sql"] or "criterion" in q["sql"] for q in queries)
        return seen

    hidden = idle_poll()
    lab.teacher.post("release", lab.opening)
    assert "marked by hand" in amy.get(address, {"seen": hidden}).json()["html"]
    released = idle_poll()
    mark(lab.helper, lab.opening, lab.amy, ticked=lab.names)
    assert "7 / 8" in words(amy.get(address, {"seen": released}).json()["html"])


AT_ONCE = """
    import threading
    from django.test import override_settings
    from tests.web.staff import Staff, fields
    override_settings(ALLOWED_HOSTS=["*"]).enable()
    opening, amy = opened("twice"), person("amy")
    Submission.objects.create(
        member=amy, opening=opening, file_name="twice.py", language="python", content=b"pass",
        state="done", score=1, graded_at=opening.start,
    )
    markers, together, answers = [Staff(), Staff("assistant")], threading.Barrier(2), []

    def save(marker, deduction):
        form = fields(marker.get("mark", opening, amy), "marking") | {"ticked": deduction.pk}
        together.wait(60)
        answers.append((marker.ask("mark", opening, amy, **form).status_code, deduction.pk))

    threads = [threading.Thread(target=save, args=a) for a in zip(markers, Deduction.objects.all())]
    [each.start() for each in threads], [each.join() for each in threads]
    (saved, ticked), (refused, _other) = sorted(answers)
    markers[0].post("release", opening)
    logged_in(amy).post(f"/labs/{opening.pk}/marks/", {"question": "Why?"})
    print(saved, refused, Mark.objects.get().ticked == [ticked], SecondLook.objects.count())
    """


def test_of_two_saves_at_one_moment_one_is_kept_and_is_in_a_backup(tmp_path, set_up):
    course, first, second = write(tmp_path / "course", MARKED), tmp_path / "1", tmp_path / "2"
    with Served(tmp_path / "a", course=course, **set_up) as server:
        assert server.run(AT_ONCE).split() == ["200", "409", "True", "1"]
    labjudge("backup", first, "--data", tmp_path / "a", **set_up)
    labjudge("restore", first, "--data", tmp_path / "b")
    labjudge("backup", second, "--data", tmp_path / "b")
    assert contents(first) == contents(second) and b"Why?" in contents(second)["secondlook.jsonl"]


def test_a_class_is_marked_by_keyboard_alone(room, lab):
    page = room.seat(username="the-assistant")
    page.goto(f"/staff/labs/{lab.opening.pk}/marking/")
    page.get_by_role("button", name="Start marking").press("Enter")
    page.locator("[data-total]", has_text="5").wait_for()
    for key in ("1", "2", "2", "j", "j", "c"):
        page.keyboard.press(key)
    page.keyboard.type("Name the 2, just once")
    page.keyboard.press("Enter")
    assert page.text_content("[data-total]") == "4"
    page.keyboard.press("Enter")
    page.locator("h1", has_text="Bob").wait_for()
    page.locator("[data-total]", has_text="5").wait_for()
    page.keyboard.press("c")
    page.keyboard.type("once")
    for key in ("ArrowDown", "Enter", "c", "Escape", "w"):
        page.keyboard.press(key)
    page.keyboard.type("ดี")
    page.keyboard.press("Control+Enter")
    page.get_by_text("Everything is marked").wait_for()
    assert [(m.ticked, m.comments, m.remark) for m in Mark.objects.order_by("member")] == [
        ([lab.names], [["twice.py", 2, "Name the 2, just once"]], ""),
        ([], [["twice.py", 1, "Name the 2, just once"]], "ดี"),
    ]
