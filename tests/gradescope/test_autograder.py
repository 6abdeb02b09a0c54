"""From `export --gradescope` to results.json."""

import json
import re
import shutil
import sys
import zipfile

import pytest

from judge.sandbox.cache import cache_folder
from tests.cli.classroom import RIGHT, SECRET_INPUT, TELLTALE, WRONG
from tests.cli.test_machine import OLD_KERNEL
from tests.downloads import zip_bytes, zipped
from tests.gradescope.image import Image
from tests.support import FIXTURES, TWICE, labjudge, write

COURSE = TWICE | {
    "testcases/twice.yaml": f"""\
        format: 1
        title: {{en: Twice, th: สองเท่า}}
        functions:
          twice: {{params: {{n: int}}, returns: int}}
        cases:
          - {{name: shown, args: [1], visible: true}}
          - {{name: secret, args: [{SECRET_INPUT}], points: 2}}
          - {{name: drawn, generator: numbers, count: 2}}
        """,
    "reference/twice/generators.py": """\
        def numbers(rng, count):
            return [[rng.randrange(10**6, 10**9)] for _ in range(count)]
        """,
    "testcases/marks.yaml": """\
        format: 1
        languages: [python]
        packages: [numpy]
        data: [marks.txt]
        functions:
          marks: {params: {n: int}, returns: int}
        cases:
          - {name: first two, args: [2], expected: 30, visible: true}
        """,
    "reference/marks/marks.txt": "10\n20\n30\n",
    "reference/marks/solution.py": """\
        import numpy

        def marks(n):
            return int(numpy.loadtxt("marks.txt")[:n].sum())
        """,
    "submissions/ann/twice.py": RIGHT,
}
MARKS = COURSE["reference/marks/solution.py"]
REHEARSE = "../venv/bin/python -m judge.gradescope rehearse"
JAVA = "public class Twice { static int twice(int n) { return 2 * n; } }\n"
CPP = "#include <bits/stdc++.h>\nint twice(int n) { return 2 * n; }\n"


def export(course, *flags):
    done = labjudge("export", "--gradescope", *flags, cwd=course)
    assert done.returncode == 0, done.stderr
    return course / "out" / "autograder.zip"


def assert_no_score(results):
    """The format requires a score or tests, and this one test is worth nothing."""
    (test,) = results["tests"]
    assert ("score" in results, test["max_score"], test["status"]) == (False, 0, "failed")
    assert "the judge failed" in test["name"] and "not your score" in results["output"]


def settings(package):
    with zipfile.ZipFile(package) as archive:
        return json.loads(archive.read("autograder.json"))


@pytest.fixture
def course(tmp_path):
    return write(tmp_path / "course", COURSE)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradescope")
    made = Image(folder, export(write(folder / "course", COURSE), "--seed", 7))
    shutil.rmtree(folder / "course")
    done = made.set_up()
    assert (done.returncode, "The autograder is ready." in done.stdout) == (0, True), done
    return made


def test_it_runs_its_own_copy_on_python_310(image):
    asked = "import sys, importlib.util as u; print(sys.version_info[:2], u.find_spec('judge'))"
    assert image.run("venv/bin/python", "-c", asked).stdout == "(3, 10) None\n"
    results = image.submit({"twice.py": RIGHT, "marks.py": MARKS})
    assert (image.done.returncode, results["score"]) == (0, 6)
    assert [
        (test["name"], test["score"], test["max_score"], test["status"], test["visibility"])
        for test in results["tests"]
    ] == [
        ("marks: first two", 1, 1, "passed", "visible"),
        ("twice: shown", 1, 1, "passed", "visible"),
        ("twice: secret", 2, 2, "passed", "after_published"),
        ("twice: drawn 1", 1, 1, "passed", "visible"),
        ("twice: drawn 2", 1, 1, "passed", "visible"),
    ]


def test_other_languages_need_nothing_built_but_the_students_file(image):
    cache = sorted((image.root.parent / "cache/labjudge").iterdir())
    assert image.submit({"Twice.java": JAVA})["score"] == 5
    assert image.submit({"work.zip": zip_bytes({"งาน/twice.cpp": CPP})})["score"] == 5
    assert sorted((image.root.parent / "cache/labjudge").iterdir()) == cache


def test_a_wrong_answer_is_explained_and_a_missing_lab_scores_nothing(image):
    results = image.submit({"twice.py": WRONG, "notes.txt": "hello"})
    missing, shown, *_rest = results["tests"]
    assert results["score"] == 0
    assert (missing["status"], missing["max_score"]) == ("failed", 1)
    assert "No file for this lab" in missing["output"]
    assert "n = 1" in shown["output"]
    assert "notes.txt" in results["output"]


def test_a_search_that_was_cut_short_gives_no_score(image):
    results = image.submit({"a/" * 20 + "twice.py": WRONG})
    assert "score" not in results and results["output"].startswith("The search for")


def test_nothing_shows_a_scored_input_that_is_not_visible(image):
    results = image.submit({"twice.py": TELLTALE})
    assert [test["output"] for test in results["tests"][2:]] == ["Runtime error"] * 3
    # The input of the feedback is from another draw, so a table of it earns nothing.
    (told,) = set(re.findall(r"n = (\d{4,})", results["output"]))
    assert SECRET_INPUT not in json.dumps(results)
    table = f"def twice(n):\n    return 2 * n if n == {told} else 0\n"
    assert image.submit({"twice.py": table})["score"] == 0


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("source/course/reference/twice/solution.py", "r"),
        ("source/autograder.json", "r"),
        ("results/results.json", "a"),
    ],
)
def test_a_submission_is_confined(image, name, mode):
    text = f"def twice(n):\n    open({str(image.root / name)!r}, {mode!r})\n    return 2 * n\n"
    results = image.submit({"twice.py": text})
    assert results["score"] == 0
    assert "PermissionError" in results["tests"][1]["output"]


def test_without_landlock_it_grades_in_webassembly_or_as_allowed(image, course, tmp_path):
    old_kernel = (sys.executable, "-c", OLD_KERNEL)
    rehearse = (*old_kernel, "/bin/sh", "-c", f"cd source && {REHEARSE}")
    image = Image(tmp_path / "wasm", export(course, "--lab", "twice")).borrow(image)
    # With the same versions, the other tests' image of Python will do.
    image.environment["XDG_CACHE_HOME"] = str(cache_folder().parent)
    built = image.run(*rehearse)
    assert (built.returncode, "cannot run code that uses Java" in built.stdout) == (0, True)
    results = image.submit({"twice.py": RIGHT}, old_kernel)
    assert (results["score"], "WebAssembly" in results["output"]) == (5, True)
    cpp = "int twice(int n) { return 2 * n; }\n"
    assert_no_score(image.submit({"twice.cpp": cpp}, old_kernel))
    assert (image.done.returncode, "--no-sandbox" in image.done.stdout) == (3, True)
    allowed = Image(tmp_path, export(course, "--lab", "twice", "--no-sandbox")).borrow(image)
    results = allowed.submit({"twice.py": RIGHT}, old_kernel)
    assert (results["score"], "without the sandbox" in results["output"]) == (5, True)


def test_a_fault_of_the_lab_is_never_a_zero(image, course, tmp_path):
    broken = Image(tmp_path, export(course)).borrow(image)
    write(broken.root, {"source/course/reference/twice/generators.py": "1 / 0"})
    assert_no_score(broken.submit({"twice.py": RIGHT}))
    assert (broken.done.returncode, "ZeroDivisionError" in broken.done.stdout) == (3, True)


def test_in_thai_and_for_one_lab(image, course, tmp_path):
    package = export(course, "--lab", "twice", "--lang", "th")
    names = zipfile.ZipFile(package).namelist()
    assert [
        name for name in names if re.search(r"/marks(/|\.yaml)|submissions|pycache|/web/", name)
    ] == []
    results = Image(tmp_path, package).borrow(image).submit({"anything.py": WRONG})
    assert results["output"].startswith("สองเท่า (twice): anything.py")
    assert results["tests"][0]["name"] == "shown"
    assert results["tests"][0]["output"].startswith("คำตอบผิด")


@pytest.mark.parametrize(
    ("lab", "wanted"), [("twice", " build-essential g++ default-jdk-headless"), ("marks", "")]
)
def test_setup_installs_the_compilers_that_its_labs_need(course, tmp_path, lab, wanted):
    bare = Image(tmp_path, export(course, "--lab", lab))
    (bare.tools / "python3").unlink()
    for tool in ("bash", "dirname"):
        (bare.tools / tool).symlink_to(shutil.which(tool))
    bare.environment["PATH"] = str(bare.tools)
    bare.set_up()
    asked = (tmp_path / "apt.log").read_text()
    assert asked.endswith(f"python3 python3-venv libseccomp2{wanted}\n")


def test_a_new_export_keeps_the_draw_of_the_zip_that_it_replaces(course):
    stored = (FIXTURES / "stored/autograder-format-1.json").read_bytes()
    (course / "out").mkdir()
    zipped(course / "out/autograder.zip", {"autograder.json": stored})
    assert settings(export(course))["seed"] == 4242
    assert settings(export(course, "--seed", 5))["seed"] == 5


def test_a_lab_that_does_not_work_is_not_exported(course):
    write(course, {"reference/twice/solution.py": "def twice(n):\n    return 1 / 0\n"})
    done = labjudge("export", "--gradescope", cwd=course)
    assert (done.returncode, "ZeroDivisionError" in done.stderr) == (3, True)
    assert not (course / "out").exists()


def test_the_zip_holds_the_files_of_a_banks_cases(tmp_path):
    bank = "format: 1\nprogram: {}\ncases: [{files: echo/*.in}]\n"
    files = {
        "testcases/echo.yaml": bank,
        "testcases/echo/1.in": "a\n",
        "testcases/echo/1.ans": "a\n",
    }
    names = zipfile.ZipFile(export(write(tmp_path, files))).namelist()
    assert {name for name in names if name.startswith("course/")} == {f"course/{n}" for n in files}
