"""A lab's own code never runs where pages are served, and a lab's fault is that lab's alone."""

import os

import pytest
from django.conf import settings

from judge.web import lab_check, versions
from judge.web.client import Client
from judge.web.models import LabVersion, Opening, Submission
from judge.web.standings import standing
from judge.web.tokens import issue_token
from tests.support import TWICE, write
from tests.web.servers import Served, Worker
from tests.web.site import logged_in, opened, person
from tests.web.staff import RIGHT, SQUARE, Staff, send, words

FORM = {"minutes": 45, "time_zone": "UTC", "counts": "best"}
HELPER, CHECKER = "reference/twice/helper.py", "reference/twice/checker.py"
HOOKED = TWICE | {
    "testcases/twice.yaml": """\
        format: 1
        functions:
          twice: {params: {n: int}, returns: int, checker: check}
        cases:
          - {name: one, args: [1], visible: true}
          - {name: three, args: [3], visible: true}
        """,
    HELPER: "def same(a, b):\n    return a == b\n",
    CHECKER: """\
        from helper import same
        from judge.lab import Fault
        def check(case):
            return None if same(case.actual, case.expected) else Fault("differs")
        """,
}
FUNCTIONS = "format: 1\nfunctions: {f: {params: {n: int}, returns: int}}\n"
SOUND = FUNCTIONS + "cases: [{args: [1], expected: 1}]\n"
BROKEN = {
    "testcases/typo.yaml": "format: 1\nfunctoins: {}\n",
    "testcases/empty.yaml": "",
    "testcases/total.yaml": SOUND,
    "testcases/both.yaml": SOUND,
    "testcases/both.yml": SOUND,
    "testcases/unanswered.yaml": FUNCTIONS + "cases: [{args: [1]}]\n",
    "testcases/hookless.yaml": FUNCTIONS + "cases: [{generator: numbers}]\n",
    "reference/hookless/solution.py": "def f(n): return n",
}


@pytest.fixture
def teacher(db, tmp_path, use_course):
    use_course(write(tmp_path, HOOKED))
    return Staff()


@pytest.fixture
def scored(teacher, grade_queued):
    """A submission with full marks."""
    send(person("ann"), opened("twice"), RIGHT)
    grade_queued()
    submission = Submission.objects.get()
    assert submission.score == 2
    return submission


def test_a_rejudge_tries_the_files_as_they_are_now(teacher, scored, tmp_path, grade_queued):
    def rejudge(helper):
        write(tmp_path, {HELPER: helper})
        return words(teacher.post("rejudges", scored.opening))

    assert "SyntaxError" in rejudge("def same(a, b:")
    told = rejudge("def same(a, b):\n    return a == c\n")
    assert "NameError" in told and "helper.py:2" in told and "SyntaxError" not in told
    assert (scored.opening.rejudges.count(), LabVersion.objects.count()) == (0, 1)
    assert "0 / 1 Graded again" in rejudge(HOOKED[HELPER] + "# mended")
    grade_queued()
    assert list(scored.rejudged.values_list("before", "after")) == [(2, 2)]


@pytest.mark.parametrize("code", ["import os; os._exit(1)", "import time; time.sleep(15)"])
def test_code_that_crashes_or_hangs_is_refused(teacher, tmp_path, monkeypatch, code):
    opening = opened("twice")
    monkeypatch.setattr(lab_check, "TRY_SECONDS", 1 if "sleep" in code else 60)
    write(tmp_path, {HELPER: code})
    told = words(teacher.post("rejudges", opening))
    assert f"{tmp_path / 'reference/twice'} crashed, or did not end" in told
    assert not opening.rejudges.exists()


def test_the_judges_fault_in_a_rejudge_erases_no_score(teacher, tmp_path, grade_queued):
    ann, opening = person("ann"), opened("twice")
    sent = send(ann, opening, "def twice(n): return 2")
    grade_queued()
    # The solution's answers do not reach the fault, so the rejudge is accepted.
    write(tmp_path, {HELPER: "def same(a, b):\n    return a == b or 1 / 0\n"})
    teacher.post("rejudges", opening)
    grade_queued()
    stands = standing(ann, opening)
    assert (stands.adjusted.final, stands.attempts, stands.pending) == (1, 1, 0)
    listed = words(teacher.get("rejudges", opening))
    assert "whose earlier scores stand" in listed and "No score changed" in listed
    assert "ZeroDivisionError" in words(teacher.get("submission", sent))
    own = words(logged_in(ann).get(f"/submissions/{sent.pk}/"))
    assert "1 / 2" in own and "failed" not in own

    write(tmp_path, HOOKED)
    teacher.post("rejudges", opening)
    grade_queued()
    assert "ZeroDivisionError" not in words(teacher.get("submission", sent))


def test_no_hook_runs_in_the_process_that_serves_pages(teacher, tmp_path, grade_queued):
    log = tmp_path / "processes"
    noting = f"import os\nwith open({str(log)!r}, 'a') as f: print(os.getpid(), file=f)\n"
    picture = noting + "def picture(case, say): return []"
    write(tmp_path, {HELPER: noting + HOOKED[HELPER], "reference/twice/picture.py": picture})
    teacher.get("home")
    teacher.post("open_new", query="?lab=twice", **FORM)
    ann, opening = person("ann"), Opening.objects.get()
    sent = send(ann, opening, SQUARE)
    before_grading = log.read_text()
    grade_queued()  # Here this process is the worker.
    assert str(os.getpid()) in log.read_text().split()
    log.write_text(before_grading)

    client = logged_in(ann, headers={"Authorization": f"Bearer {issue_token(ann.account)}"})
    own = (
        "/",
        f"/labs/{opening.pk}/",
        f"/submissions/{sent.pk}/",
        f"/api/v1/submissions/{sent.pk}",
    )
    pages = [*map(client.get, own), teacher.get("board", opening), teacher.get("submission", sent)]
    pages += [teacher.get("course_scores", "csv"), teacher.post("rejudges", opening)]
    assert {page.status_code for page in pages} == {200} and opening.rejudges.exists()
    processes = set(log.read_text().split())
    assert len(processes) == 3 and str(os.getpid()) not in processes


def test_broken_labs_are_named_and_the_others_open(teacher, tmp_path):
    write(tmp_path, BROKEN)
    home = teacher.get("home")
    places = ("typo.yaml:2", "empty.yaml", "total.yaml", "both.yml", "unanswered.yaml:3")
    for place in (*places, "hookless.yaml:3"):
        assert place in words(home)
    assert home.text.count("?lab=") == 1
    for lab in ("typo", "hookless", "twice"):
        teacher.post("open_new", query=f"?lab={lab}", **FORM)
    assert Opening.objects.get().lab == "twice"


def test_the_server_and_a_worker_start_and_grade_beside_broken_labs(tmp_path):
    course = write(tmp_path / "course", TWICE | BROKEN)
    with (
        Served(tmp_path / "data", "--no-worker", course=course) as server,
        Worker("--course", course, "--data", server.data),
    ):
        assert "typo.yaml:2" in server.output
        client = Client(server.url, server.enrol(1, "twice")[0])
        sent = client.send(client.labs()[0], "twice.py", RIGHT.encode(), "scored")
        assert client.wait(sent).result["score"] == 3


@pytest.mark.parametrize("damage", ["archive", "unpacked"])
def test_an_unreadable_version_is_named_and_mended_by_a_rejudge(
    teacher, tmp_path, grade_queued, damage
):
    write(tmp_path, {"testcases/sound.yaml": SOUND, HELPER: HOOKED[HELPER] + f"# {damage}"})
    ann, broken, sound = person("ann"), opened("twice"), opened("sound")
    sent = [send(ann, broken, RIGHT), send(ann, sound, "def f(n): return n")]
    folder = settings.SITE.data / "labs" / broken.version_id[:20]
    if damage == "archive":
        folder.rename(tmp_path / "gone")
        LabVersion.objects.filter(pk=broken.version_id).update(archive=b"no zip")
    else:
        write(folder, {"testcases/twice.yaml": "format: 1\nfunctoins: {}\n"})
    versions._read.cache_clear()  # As after a restart.
    grade_queued()
    graded = Submission.objects.order_by("pk").values_list("score", "verdict")
    assert list(graded.all()) == [(None, "judge_error"), (1, "")]

    cause = "not a zip" if damage == "archive" else "twice.yaml:2"
    for page in (teacher.get("home"), teacher.get("board", broken)):
        assert "cannot be read" in words(page) and cause in words(page)
    assert f"/staff/labs/{sound.pk}/" in teacher.get("home").text
    assert teacher.get("person", ann).status_code == 200
    client = logged_in(ann, headers={"Authorization": f"Bearer {issue_token(ann.account)}"})
    assert f"/labs/{sound.pk}/" in client.get("/").text
    assert [lab["lab"] for lab in client.get("/api/v1/labs").json()["labs"]] == ["sound"]
    own = words(client.get(f"/submissions/{sent[0].pk}/"))
    assert "This lab cannot be read" in own and cause not in own

    teacher.post("rejudges", broken)
    grade_queued()
    assert list(graded.all()) == [(2, ""), (1, "")]
