"""A second run on the same output folder."""

import os
import shutil
import signal
import subprocess

import pytest

from tests.cli.classroom import (
    DRAWN,
    RIGHT,
    THRICE,
    TWO_LABS,
    WRONG,
    course_with,
    grade,
    report,
    snapshot,
)
from tests.cli.test_stopping import PATIENT, SLEEPER, eventually, sleepers
from tests.downloads import canvas, plain, zipped
from tests.support import ROOT, TWICE, command, environment, labjudge, write

BANK = TWICE["testcases/twice.yaml"]
# Its printed output tells one run of it from any other.
TRACED = "import os\ndef twice(n):\n    print(os.urandom(8).hex())\n    return 2 * n\n"


def trace(graded, student):
    return graded.result(student)["cases"][0]["printed"]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    students = {"a.py": TRACED, "b.py": WRONG, "c/twice.py": RIGHT, "c/thrice.py": THRICE}
    course = course_with(tmp_path_factory.mktemp("first") / "course", students, TWO_LABS)
    assert grade(course, "--seed", 1).totals == {"a": "3", "b": "1", "c": "6"}
    return course


@pytest.fixture
def course(first, tmp_path):
    """A graded course, moved together with its output."""
    return shutil.copytree(first, tmp_path / "course")


def test_nothing_changed_runs_nothing_and_changes_no_byte(course):
    before = snapshot(course / "out")
    write(course, {"testcases/twice.yaml": f"        # A comment.\n{BANK}"})
    again = grade(course)
    assert (again.status, again.ran, again.moves) == (0, 0, [])
    assert snapshot(again.out) == before


def test_only_the_changed_file_is_run_whatever_its_size_and_date(course):
    before = trace(grade(course), "a")
    file = course / "submissions/c/twice.py"
    was = file.stat()
    file.write_text(RIGHT.replace("2", "5"))
    os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    again = grade(course)
    assert (again.ran, again.moves) == (1, [("c", "twice", "3", "0", "the submission changed")])
    assert trace(again, "a") == before
    assert "5" in again.page("c").split('id="twice-code"')[1].split("</pre>")[0]
    assert "the submission changed" in again.index


def test_a_changed_helper_counts(tmp_path):
    main = "from factor import K\ndef twice(n):\n    return K * n\n"
    course = course_with(tmp_path, {"a/twice.py": main, "a/factor.py": "K = 2\n"})
    assert grade(course).totals == {"a": "3"}
    write(course, {"submissions/a/factor.py": "K = 3\n"})
    assert grade(course).totals == {"a": "0"}


@pytest.mark.parametrize(
    ("files", "moves"),
    [
        (
            {"testcases/twice.yaml": BANK.replace("args: [3]", "args: [2], points: 2")},
            [("a", "3", "4"), ("b", "1", "3"), ("c", "3", "4")],
        ),
        (
            {"reference/twice/solution.py": WRONG},
            [("a", "3", "1"), ("b", "1", "3"), ("c", "3", "1")],
        ),
    ],
    ids=["bank", "reference"],
)
def test_a_changed_lab_is_graded_again_and_no_other(course, files, moves, request):
    write(course, files)
    again, cause = grade(course), f"the {request.node.callspec.id} changed"
    assert again.ran == 3
    assert again.moves == [(who, "twice", was, now, cause) for who, was, now in moves]


def test_a_changed_seed_is_named_and_stays_with_its_lab(tmp_path):
    course = course_with(tmp_path, {"a.py": RIGHT + THRICE}, TWO_LABS | DRAWN)
    drawn = [case["args"][0] for case in grade(course, "--seed", 1).result("a")["cases"]]
    learnt = f"def twice(n):\n    return 2 * n * (n in {drawn})\n"
    assert grade(write(course, {"submissions/a.py": learnt + THRICE})).moves == []
    again = grade(course, "--seed", 3, "--lab", "twice")
    assert again.moves == [("a", "twice", "3", "0", "the seed changed")]
    assert (again.document["seed"], again.document["seeds"]) == (3, {"thrice": 1})
    assert grade(course).ran == 0


def test_a_changed_judge_grades_again_and_changed_reports_do_not(course, tmp_path):
    copy = shutil.copytree(ROOT / "judge", tmp_path / "copy/judge")

    def after_editing(name, old, new):
        (copy / name).write_text((copy / name).read_text().replace(old, new))
        return labjudge("grade", cwd=course, PYTHONPATH=str(copy.parent)).stdout

    assert "Submissions run: 0." in after_editing(
        "reports/templates/base.html", "<main>", "<main>!"
    )
    assert "<main>!" in (course / "out/students/a.html").read_text()
    said = after_editing("grading/scoring.py", "entry.points if share == 1", "entry.points if True")
    assert "b  twice  1 → 3  (the judge changed)" in said


def test_one_lab_keeps_the_other_even_while_its_bank_is_being_rewritten(course):
    write(course, {"submissions/b.py": RIGHT, "testcases/thrice.yaml": "format: 1\ncasse: ["})
    again = grade(course, "--lab", "twice")
    assert (again.status, again.ran, again.totals) == (0, 1, {"a": "3", "b": "3", "c": "6"})
    assert again.scores["c"]["max"] == "6"
    assert 'id="thrice-code"' in again.page("c")


def test_a_kept_lab_is_shown_as_it_was_graded(course):
    bank = TWO_LABS["testcases/thrice.yaml"].replace("name: one", "name: first, points: 9")
    write(course, {"testcases/thrice.yaml": bank.replace("thrice:", "triple:")})
    again = report(course)
    assert (again.status, again.scores["c"]["total"], again.scores["c"]["max"]) == (0, "6", "6")
    assert "`thrice` has changed since it was graded" in again.stdout


def test_late_students_join_the_class_and_stay(course):
    write(course, {"late/d.py": RIGHT})
    assert grade(course, "late").ran == 1
    (course / "late/d.py").rename(course / "late/e.py")
    assert "Kept from earlier downloads: 5" in grade(course, "late").stdout
    again = grade(course)
    assert again.totals == {"a": "3", "b": "1", "c": "6", "d": "3", "e": "3"}
    assert (again.ran, len(os.listdir(again.out / "students"))) == (0, 5)


def test_a_mended_lab_reaches_those_whose_download_is_gone(course):
    shutil.rmtree(course / "submissions")
    write(course, {"late/d.py": WRONG, "reference/twice/solution.py": WRONG})
    assert grade(course, "late").totals == {"a": "1", "b": "3", "c": "4", "d": "3"}


def test_what_leaves_the_same_folder_leaves_the_reports_and_is_listed(course):
    (course / "submissions/b.py").unlink()
    (course / "submissions/c/thrice.py").unlink()
    again = grade(course)
    assert again.totals == {"a": "3", "c": "3"}
    assert {("b", "twice", "1", "-"), ("c", "thrice", "3", "0")} <= {m[:4] for m in again.moves}
    assert set(os.listdir(again.out / "students")) == {"a.html", "c.html"}
    assert len(os.listdir(again.out / ".ledger/records")) == 2


@pytest.mark.parametrize("system", [canvas, plain])
def test_the_next_labs_download_under_the_same_name_keeps_the_last(tmp_path, system):
    course = write(tmp_path, TWO_LABS)
    zipped(course / "all.zip", system({n: {"twice.py": RIGHT} for n in ("101", "102", "103")}))
    grade(course, "all.zip")
    zipped(course / "all.zip", system({n: {"thrice.py": THRICE} for n in ("101", "102")}))
    assert grade(course, "all.zip").totals == {"101": "6", "102": "6", "103": "3"}


def test_adding_a_pattern_leaves_no_row_under_the_wrong_id(tmp_path):
    course = course_with(tmp_path, {"hw-7-x.py": RIGHT, "hw-8-x.py": WRONG})
    assert [*grade(course).totals] == ["hw-7-x", "hw-8-x"]
    assert grade(course, "--pattern", "hw-{id}-{file}").totals == {"7": "3", "8": "1"}


def test_fresh_runs_everything_and_forgets_the_rest(course):
    before = trace(grade(course), "a")
    write(course, {"only/a.py": TRACED})
    again = grade(course, "only", "--fresh")
    assert (again.totals, again.document["seed"]) == ({"a": "3"}, 1)
    assert trace(again, "a") != before


def test_where_the_judge_failed_it_tries_again(tmp_path):
    generator = "import os\n" + DRAWN["reference/twice/generators.py"].strip()
    generator = generator.replace("10**9", "int(os.environ['TOP'])")
    course = course_with(
        tmp_path, {"a.py": RIGHT}, DRAWN | {"reference/twice/generators.py": generator}
    )
    assert grade(course).status == 3
    again = labjudge("grade", cwd=course, TOP="99")
    assert again.returncode == 0
    assert "a  twice  - → 3  (the judge had failed)" in again.stdout


def test_a_lab_that_leaves_the_course_comes_back_with_its_results(course):
    (course / "testcases/thrice.yaml").rename(course / "thrice.yaml")
    assert "thrice" not in grade(course).scores["c"]
    (course / "thrice.yaml").rename(course / "testcases/thrice.yaml")
    assert grade(course, "--lab", "twice").scores["c"]["thrice"] == "3"


def test_damaged_records_and_deleted_pages_are_made_again(course):
    for record in (course / "out/.ledger/records").iterdir():
        record.write_bytes(record.read_bytes()[:-20])
    shutil.rmtree(course / "out/students")
    partly = grade(course, "--lab", "twice")
    assert (partly.scores["c"]["twice"], partly.scores["c"]["thrice"]) == ("3", "")
    assert "gone or damaged" in partly.scores["c"]["notes"]
    assert grade(course).totals == {"a": "3", "b": "1", "c": "6"}
    assert len(os.listdir(course / "out/students")) == 3


@pytest.mark.parametrize(("text", "said"), [("{", "Delete that file"), ('{"format": 2}', "later")])
def test_a_ledger_that_cannot_be_read_stops_the_run_and_loses_nothing(course, text, said):
    write(course, {"out/.ledger/ledger.json": text})
    before = snapshot(course)
    again = grade(course)
    assert (again.status, snapshot(course)) == (2, before)
    assert said in again.stderr
    (course / "out/.ledger/ledger.json").unlink()
    assert report(course).totals == {"a": "3", "b": "1", "c": "6"}


def started(course, temporary, *flags):
    temporary.mkdir(exist_ok=True)
    return subprocess.Popen(
        command("grade", *flags),
        cwd=course,
        env=environment(TMPDIR=str(temporary)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


@pytest.mark.parametrize("graded_before", [False, True])
def test_a_killed_run_resumes(tmp_path, graded_before):
    course = course_with(tmp_path / "course", {"a.py": WRONG, "b.py": WRONG}, PATIENT)
    if graded_before:
        grade(course)
    write(course / "submissions", {"a.py": TRACED, "b.py": TRACED, "c.py": SLEEPER})
    with started(course, tmp_path / "tmp", "--jobs", 1) as process:
        try:
            assert eventually(lambda: sleepers(tmp_path / "tmp") == 1)
        finally:
            process.send_signal(signal.SIGKILL)
        seed = int(process.stdout.readline().split()[-1])
    left = b"".join(file.read_bytes() for file in (course / "out/.ledger/records").iterdir())
    if graded_before:
        assert report(course).totals == {"a": "1", "b": "1"}
    write(course / "submissions", {"c.py": RIGHT})
    again = grade(course)
    assert (again.ran, again.document["seed"]) == (1, seed)
    assert again.totals == {"a": "3", "b": "3", "c": "3"}
    assert all(trace(again, student).strip().encode() in left for student in "ab")
    assert [move[0] for move in again.moves] == (["a", "b"] if graded_before else [])


def test_a_second_run_waits_for_the_first_and_builds_on_it(tmp_path):
    waiter = SLEEPER.replace("time.sleep(90)", "while n == 1 and os.path.exists('asleep'):")
    waiter = f"import os\n{waiter}        time.sleep(0.1)\n    return 2 * n\n"
    course = course_with(tmp_path / "course", {"a.py": waiter}, PATIENT | {"late/b.py": RIGHT})
    with started(course, tmp_path / "tmp") as one:
        try:
            assert eventually(lambda: sleepers(tmp_path / "tmp") == 1)
            with started(course, tmp_path / "tmp2", "late") as two:
                assert "Waiting for it to finish" in two.stderr.readline()
                next((tmp_path / "tmp").rglob("asleep")).unlink()
                assert (one.wait(120), two.wait(120)) == (0, 0)
        finally:
            one.kill()
    assert report(course).totals == {"a": "3", "b": "3"}
