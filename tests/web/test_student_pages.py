"""What a student's pages say, and what their polling costs."""

import gzip
import shutil
from datetime import timedelta
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from judge.authoring.starter import starters
from judge.i18n import speaking
from judge.web import limits
from judge.web.models import ExtraTime, Opening, Override, Submission
from judge.web.student.page_data import RECENT
from judge.web.submitting import receive
from judge.web.versions import lab_of
from judge.web.viewing import stored_result
from judge.web.workers.grading import MOST_CRASHES
from tests.support import ROOT
from tests.web.site import RIGHT, WRONG, logged_in, opened, person


class Seat:
    """A student at an open lab."""

    def __init__(self, **terms):
        self.user, self.opening = person("ann", section="1"), opened(**terms)
        self.client, self.address = logged_in(self.user), f"/labs/{self.opening.pk}/"
        self.client.get(self.address)

    def page(self, query=""):
        return unescape(self.client.get(self.address + query).text)

    def send(self, code=RIGHT, accept="application/json", **fields):
        form = {"language": "python", "code": code.decode(), "kind": "scored"} | fields
        return self.client.post(self.address + "submit/", form, headers={"Accept": accept})

    def poll(self, seen="", awaiting=None):
        return self.client.get(self.address, {"seen": seen, "awaiting": awaiting or ""})

    def change(self, **fields):
        Opening.objects.update(**fields)


@pytest.fixture
def seat(db):
    return Seat()


def test_the_list_has_only_the_labs_that_were_opened_to_this_student(seat):
    others = [opened("maze", section="2"), opened("hanoi", minutes_ago=-5)]
    page = seat.client.get("/").text
    assert page.count("lab-card") == 1
    assert "15-puzzle" in page
    for other in others:
        assert seat.client.get(f"/labs/{other.pk}/?seen=").status_code == 404


def test_waiting_for_a_result_costs_one_query(seat, grade_queued):
    sent = seat.send(WRONG).json()
    assert (sent["awaiting"], sent["pace"]) == (sent["submission"], 1)
    with CaptureQueriesContext(connection) as queries:
        assert seat.poll(sent["version"], sent["awaiting"]).status_code == 204
    assert len(queries) == 1
    assert Client().get(seat.address, {"seen": "1.forged", "awaiting": 1}).status_code == 302
    grade_queued()
    done = seat.poll(sent["version"], sent["awaiting"]).json()
    assert done["awaiting"] is None
    for part in ("Hint", "smallest failing input", "<svg", "Wrong answer"):
        assert part in done["html"]
    assert seat.poll(done["version"]).status_code == 204


def test_those_far_back_in_the_line_ask_less_often(seat):
    others = [receive(person(f"s{n}"), seat.opening, "a.py", RIGHT) for n in range(30)]
    sent = seat.send().json()
    assert seat.poll(sent["version"], sent["awaiting"])["Retry-After"] == "2"
    assert seat.poll(awaiting=others[0].pk).json()["awaiting"] == sent["submission"]


@pytest.mark.parametrize("query", ["?from=x", "?from=" + "9" * 30, "?seen=&awaiting=²", "?from=7"])
def test_a_garbled_address_still_gives_the_page(seat, query):
    assert "15-puzzle is a" in seat.page(query)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda s: s.change(closed_at=timezone.now()), "This lab has ended"),
        (lambda s: s.change(attempt_limit=1), "This is your last attempt"),
        (lambda s: s.change(counts="last"), "Your last submission counts"),
        (lambda s: s.change(minutes=0, late_minutes=9, late_percent=20), "late, and loses 20%"),
        (
            lambda s: ExtraTime.objects.create(opening=s.opening, member=s.user, minutes=9),
            "with your extra time",
        ),
        (
            lambda s: Override.objects.create(
                opening=s.opening, member=s.user, score=7, reason="<i>"
            ),
            "Set by the instructor: &lt;i&gt;",
        ),
    ],
)
def test_an_open_page_learns_what_the_instructor_changed(seat, change, told):
    before = seat.poll().json()
    assert told not in before["html"]
    change(seat)
    assert told in seat.poll(before["version"]).json()["html"]


def test_a_corrected_statement_arrives_and_its_html_stays_text(db, use_course, tmp_path):
    for folder in ("testcases", "reference"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    use_course(tmp_path)
    seat = Seat()
    before = seat.poll().json()
    text = "<script>x</script>\n\n| a |\n|--:|\n| 1 |\n"
    (tmp_path / "reference/fifteen/statement.en.md").write_text(text)
    html = seat.poll(before["version"]).json()["html"]
    assert "&lt;script&gt;x" in html
    assert "style=" not in html


def test_the_scoring_inputs_appear_when_the_lab_is_over_for_everyone(seat, grade_queued):
    address = f"/submissions/{seat.send(WRONG).json()['submission']}/"
    grade_queued()
    ExtraTime.objects.create(opening=seat.opening, member=person("bob"), minutes=30)
    seat.change(start=timezone.now() - timedelta(minutes=50))
    assert seat.page().count("(hidden)") == seat.client.get(address).text.count("(hidden)") == 10
    before = seat.poll().json()
    ExtraTime.objects.all().delete()
    assert "(hidden)" not in seat.poll(before["version"]).json()["html"]


def test_trying_the_examples_uses_no_attempt(db, grade_queued):
    seat = Seat(attempt_limit=1)
    seat.send(kind="trial")
    grade_queued()
    assert "Examples passed" in seat.page()
    assert seat.send().status_code == 200
    assert "You have no attempts left" in seat.page()
    assert "all of your attempts (1)" in seat.send(WRONG).json()["refusal"]
    assert seat.send(kind="trial").status_code == 200


@pytest.mark.parametrize(
    ("fields", "status", "told"),
    [
        ({"code": b" \n"}, 400, "no code"),
        ({"language": "cobol"}, 400, "Choose one of this lab's languages"),
        ({"code": b"#" * (limits.FILE_BYTES + 1)}, 413, "larger than 2 MB"),
        ({"file": ("lab7.py", b"#" * (limits.FILE_BYTES + 1))}, 413, "larger than 2 MB"),
        ({"file": ("lab7.docx", b"PK")}, 400, "does not take lab7.docx"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(seat, fields, status, told):
    upload = {"file": SimpleUploadedFile(*fields["file"])} if "file" in fields else {}
    response = seat.send(**fields | upload)
    assert response.status_code == status
    assert told in response.json()["refusal"]
    assert not Submission.objects.exists()


@pytest.mark.parametrize("language", ["en", "th"])
def test_the_untouched_starter_costs_no_attempt(seat, language):
    with speaking(language):
        starter = starters(lab_of(seat.opening))["lab7.py"].replace("\n", "\r\n")
    assert "still the starter" in seat.send(starter.encode()).json()["refusal"]


def test_sending_too_fast_says_when_to_come_back(seat):
    *taken, refused = (seat.send(RIGHT + b"#" * n) for n in range(limits.WAITING + 1))
    assert {each.status_code for each in taken} == {200}
    assert (refused.status_code, refused["Retry-After"]) == (429, "5")


def test_without_a_script_a_refusal_gives_the_code_back(seat):
    seat.change(closed_at=timezone.now())
    page = seat.send(b"int x; // </textarea>", accept="text/html", language="cpp").text
    assert "your code was not taken" in page
    assert "int x; // &lt;/textarea&gt;</textarea>" in page
    assert "selected>C++" in page


def test_an_upload_is_kept_byte_for_byte_and_opens_in_the_editor(seat):
    content = "# ทดสอบการนับ\r\n".encode("cp874") + RIGHT
    sent = seat.send(file=SimpleUploadedFile("งาน.py", content)).json()["submission"]
    assert seat.client.get(f"/submissions/{sent}/file/").getvalue() == content
    assert "# ทดสอบการนับ\n" in seat.page().partition("<textarea")[2]


def test_only_its_author_reads_a_submission(seat):
    sent = seat.send(b"mine = 1").json()["submission"]
    other = logged_in(person("bob"))
    for address in (f"/submissions/{sent}/", f"/submissions/{sent}/file/"):
        assert other.get(address).status_code == 404
    assert "mine = 1" not in other.get(f"{seat.address}?from={sent}").text


def test_a_long_history_is_folded_and_takes_no_more_queries(seat, grade_queued):
    counts = []
    for number in range(RECENT + 2):
        seat.send(RIGHT + b"#" * number)
        grade_queued()
        with CaptureQueriesContext(connection) as queries:
            page = seat.page()
        counts.append(len(queries))
    assert counts[-1] == counts[0]
    assert f"Show all {RECENT + 2}" in page
    assert "Submission 1<" not in page
    assert "Submission 1<" in seat.page("?all")


def test_full_marks_by_luck_are_pointed_out(seat, grade_queued):
    seat.send()
    grade_queued()
    cases = stored_result(Submission.objects.get()).cases
    known = [(case.args[0], case.expected) for case in cases if case.args]
    examples = lab_of(seat.opening).entries[0].fixed
    known += [(each.input.args[0], each.expected) for each in examples]
    seat.send(f"def isBoardLegal(b):\n    return (b, True) in {known}\n".encode())
    grade_queued()
    assert Submission.objects.last().score == 10
    assert "Fails on another input" in seat.page()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty_handed.py", b"x = 1"),
        ("broken.py", b"def isBoardLegal(b:\n<script>"),
        ("<script>.py", b"def isBoardLegal(b):\n    raise ValueError('<script>')"),
    ],
)
def test_any_file_gets_a_result_on_both_pages(seat, grade_queued, name, content):
    sent = seat.send(file=SimpleUploadedFile(name, content)).json()["submission"]
    grade_queued()
    for address in (seat.address, f"/submissions/{sent}/"):
        page = seat.client.get(address).text
        assert 'class="figure">0 <small>' in page
        assert "Accepted" not in page
        assert "<script>" not in page


def test_the_judges_fault_is_neither_a_zero_nor_an_attempt(db, grade_queued):
    seat = Seat(attempt_limit=1)
    seat.send()
    Submission.objects.update(crashes=MOST_CRASHES)
    grade_queued()
    page = seat.page()
    assert "not your fault" in page
    assert 'class="figure">0' not in page
    assert 'data-allowed="scored trial run"' in page


def test_staff_try_a_lab_at_any_time(db):
    opening, client = opened(minutes_ago=-60), logged_in(person("aide", "assistant"))
    assert client.get("/").url == "/staff/"
    page = client.get(f"/labs/{opening.pk}/").text
    assert "does not count" in page
    assert 'data-allowed="scored trial run"' in page


def test_the_editor_is_sent_compressed(client):
    sent = client.get("/static/codemirror/codemirror.js", headers={"Accept-Encoding": "gzip"})
    plain = (ROOT / "judge/web/static/codemirror/codemirror.js").read_bytes()
    assert gzip.decompress(sent.getvalue()) == plain
