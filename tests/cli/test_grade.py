import json
import os
import pty
import shutil
import subprocess
import zipfile
from contextlib import suppress

import msgspec
import pytest

from judge.results import Result, Run
from tests.cli.classroom import DRAWN, RIGHT, WRONG, course_with, grade, snapshot
from tests.support import FIXTURES, TWICE, command, environment, labjudge, write

FORMULAS = ("=1+1", "+1", "-1", "@SUM(A1)", " =1")
STORED = FIXTURES / "stored" / "results-format-1.json"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {"007.py": RIGHT, "มานี/งาน.py": WRONG, "none/=essay.txt": "Sorry."}
    students |= {f"{name}.py": RIGHT for name in FORMULAS}
    return grade(course_with(tmp_path_factory.mktemp("class"), students), "--seed", 7)


def test_it_writes_the_four_outputs_and_its_ledger(graded):
    assert (graded.status, graded.stderr) == (0, "")
    outputs = {"scores.csv", "results.json", "index.html", "students"}
    assert set(os.listdir(graded.out)) == outputs | {".ledger"}
    assert len(os.listdir(graded.out / "students")) == 8
    assert f"Course {graded.out.parent}, seed 7" in graded.stdout
    assert "Graded 8 students" in graded.stdout


def test_the_document_has_the_published_fields(graded):
    assert graded.document.items() >= {"format": 1, "seed": 7}.items()
    result = graded.result("มานี")
    wanted = {"file": "งาน.py", "language": "python", "status": "graded", "notes": []}
    wanted |= {"score": 1, "max_score": 3, "diagnosis": None}
    assert result.items() >= wanted.items()
    assert result["counterexample"].items() >= {"args": [1], "expected": 2, "actual": 3}.items()
    case = {"name": "one", "verdict": "wrong_answer", "points": 0, "max_points": 1}
    assert result["cases"][0].items() >= (case | {"args": [1], "expected": 2, "actual": 3}).items()


def test_the_csv_opens_in_excel_and_keeps_leading_zeros(graded):
    start = b"\xef\xbb\xbfstudent,name,twice,total,max,notes\r\n"
    assert (graded.out / "scores.csv").read_bytes().startswith(start)
    assert [*graded.scores["007"].values()] == ["007", "", "3", "3", "3", ""]
    assert graded.scores["มานี"]["total"] == "1"


def test_no_cell_is_a_formula(graded):
    assert {f"'{name}" for name in FORMULAS} <= graded.scores.keys()
    cells = [cell for row in graded.scores.values() for cell in row.values()]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_a_missing_lab_scores_0_and_says_so(graded):
    row = graded.scores["none"]
    assert (row["twice"], graded.result("none")["status"]) == ("0", "missing")
    assert "twice: not handed in" in row["notes"]
    assert "=essay.txt was not graded" in row["notes"]
    assert "none: =essay.txt was not graded" in graded.stdout


def test_the_seed_stays_with_the_output_folder(tmp_path):
    course = course_with(tmp_path, {"a.py": RIGHT}, DRAWN)
    first = grade(course).document
    assert grade(course).document == first
    other = grade(course, "--seed", first["seed"] + 1).document
    assert other["results"] != first["results"]
    assert grade(course).document == other


def test_any_number_of_jobs_writes_the_same_bytes(tmp_path):
    codes = [RIGHT, WRONG, "def twice(n):\n    print(n)\n    return 2 * n\n", "def twice(", RIGHT]
    course = course_with(tmp_path, {f"{n}.py": code for n, code in enumerate(codes)}, DRAWN)
    one, three = (grade(course, "--seed", 1, "--jobs", n, out=f"out{n}") for n in (1, 3))
    assert [row["total"] for row in one.scores.values()] == ["3", "0", "3", "0", "3"]
    assert snapshot(one.out) == snapshot(three.out)


def test_a_zip_is_graded_and_only_our_own_old_pages_are_removed(tmp_path):
    course = course_with(tmp_path, {"left.py": RIGHT})
    write(grade(course).out, {"students/mine.html": "<p>The instructor's own."})
    with zipfile.ZipFile(course / "class.zip", "w") as archive:
        archive.writestr("a/twice.py", RIGHT)
        archive.writestr("b/twice.py", WRONG)
    again = grade(course, "class.zip", "--fresh")
    assert {name: row["total"] for name, row in again.scores.items()} == {"a": "3", "b": "1"}
    assert set(os.listdir(again.out / "students")) == {"a.html", "b.html", "mine.html"}


BROKEN = {
    "reference": TWICE | {"reference/twice/solution.py": "def twice(n):\n    return {}['boom']\n"},
    "generator": DRAWN | {"reference/twice/generators.py": "def numbers(*_):\n    {}['boom']\n"},
    "checker": TWICE
    | {
        "testcases/twice.yaml": TWICE["testcases/twice.yaml"].replace(
            "returns: int", "returns: int, checker: judge"
        ),
        "reference/twice/checker.py": """\
            def judge(case):
                if case.actual != case.expected:
                    {}["boom"]
            """,
    },
}


@pytest.mark.parametrize("part", BROKEN)
def test_broken_course_code_is_never_a_zero(tmp_path, part):
    course = course_with(tmp_path, {"a.py": WRONG}, BROKEN[part])
    graded = grade(course)
    result, row = graded.result("a"), graded.scores["a"]
    assert (graded.status, result["status"], result["score"]) == (3, "judge_error", None)
    assert (row["twice"], row["total"]) == ("", "")
    for instructors in (graded.stdout, row["notes"], (graded.out / "index.html").read_text()):
        assert "boom" in instructors
    assert "not your fault" in graded.page("a")
    assert "boom" not in graded.page("a")
    assert "0/1" not in graded.page("a")
    checked = labjudge("check", "submissions/a.py", cwd=course)
    assert (checked.returncode, checked.stderr) == (3, "")
    assert "No score" in checked.stdout


@pytest.mark.parametrize(
    ("arguments", "files", "named"),
    [
        ("grade nowhere", {}, "nowhere"),
        ("grade --lab thrice", {}, "thrice"),
        ("grade --course nowhere", {}, "nowhere"),
        ("grade --jobs 0", {}, "--jobs"),
        ("grade --out submissions/out", {}, "--out"),
        ("grade --out taken", {"taken": ""}, "taken"),
        ("grade class.zip", {"class.zip": "not a zip"}, "class.zip"),
        ("grade", {"out/results.json": "{"}, "results.json"),
        ("grade", {"testcases/twice.yaml": "format: 1\ncasse: []\n"}, "twice.yaml:2"),
        ("check nowhere.py", {}, "nowhere.py"),
        ("check a.py \x1b[2J.py", {}, r"\x1b[2J.py"),
        ("mark", {}, "mark"),
    ],
)
def test_a_wrong_call_gets_one_message_and_status_2(tmp_path, arguments, files, named):
    course = course_with(tmp_path, {"a.py": RIGHT}, TWICE | files)
    before = snapshot(course)
    done = labjudge(*arguments.split(), cwd=course)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert named in message
    assert snapshot(course) == before


@pytest.mark.parametrize(("code", "status", "score"), [(RIGHT, 0, 3), (WRONG, 1, 1)])
def test_check_exits_by_the_score(tmp_path, code, status, score):
    course = write(tmp_path, TWICE | {"a.py": code})
    done = labjudge("check", "a.py", "--json", "--seed", 5, cwd=course)
    document = json.loads(done.stdout)
    assert (done.returncode, document["seed"]) == (status, 5)
    assert document["results"][0]["score"] == score


def test_the_language_comes_from_the_locale_unless_given(tmp_path):
    course = write(tmp_path, TWICE | {"a.py": RIGHT})
    assert "คะแนน" in labjudge("check", "a.py", cwd=course, LANG="th_TH.UTF-8").stdout
    assert "Score" in labjudge("check", "a.py", "--lang=en", cwd=course, LANG="th_TH.UTF-8").stdout


def test_a_terminal_gets_a_progress_bar(tmp_path):
    course = course_with(tmp_path, {"a.py": RIGHT, "b.py": WRONG})
    screen, terminal = pty.openpty()
    variables = environment(TERM="xterm", COLUMNS="80")
    with subprocess.Popen(
        command("grade"), cwd=course, env=variables, stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How a pty says that the other side has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0
    assert shown.index(b"Grading") < shown.index(b"2/2") < shown.index(b"Graded 2 students")


def test_stored_results_of_format_1_still_open(tmp_path):
    stored = json.loads(STORED.read_bytes())
    results = msgspec.convert(stored["results"], list[Result])
    assert msgspec.convert(stored, Run).ungraded[0].file == "readme.txt"
    assert [each.status for each in results] == ["graded", "graded", "missing"]
    assert results[1].diagnosis.mistake == "largest_never_moved"
    course = course_with(tmp_path, {"a.py": RIGHT})
    (course / "out").mkdir()
    shutil.copy(STORED, course / "out" / "results.json")
    assert grade(course).document["seed"] == stored["seed"]
