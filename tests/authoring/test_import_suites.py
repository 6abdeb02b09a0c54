"""`labjudge import` on test suites, in the layouts in which instructors keep them."""

import shutil

import pytest
import yaml

from judge.authoring.importing.adding import recognise
from judge.errors import UsageError
from tests.authoring.test_import import contents
from tests.support import Judge, labjudge, write

RIGHT = "def area(a, b):\n    return a * b\n"
TEST = "from shapes import area\ndef test_area():\n    assert area(2, 3) == 6\n"
JUNIT = """\
import java.util.*;
import org.junit.Test;
public class %s { @Test public void a() { new ArrayList<>(List.of(new Tally())); Math.abs(1); } }
"""
GRADESCOPE = {
    "run_autograder": "cp /autograder/submission/shapes.py /autograder/source/\n",
    "run_tests.py": "JSONTestRunner(visibility='after_published', stream=f).run(suite)\n",
    "requirements.txt": "gradescope-utils\n",
    "solution/shapes.py": RIGHT,
    "incorrect_1/shapes.py": RIGHT.replace("*", "+"),
    "shapes.py": "def area(a, b):\n    pass\n",
    "answers.txt": "not for the lab",
    "tests/__init__.py": "",
    "tests/sides.txt": "2 3",
    "tests/test_all.py": """\
        import unittest
        from gradescope_utils.autograder_utils.decorators import leaderboard, visibility, weight
        from shapes import area

        class All(unittest.TestCase):
            @weight(2)
            @visibility("visible")
            def test_square(self):
                self.assertEqual(area(2, 2), 4)

            @weight(3)
            def test_oblong(self):
                self.assertEqual(area(*map(int, open("tests/sides.txt").read().split())), 6)

            def test_unweighted(self):
                area(0, 0)

            @leaderboard("speed")
            def test_speed(self, set_leaderboard_value=None):
                set_leaderboard_value(1)
        """,
}
# The files, what is given to `import`, the students' file, and what the lab gets beside the tests.
LAYOUTS = {
    "only tests": ({"checks.py": TEST}, "checks.py", "shapes", ""),
    "a solution beside": ({"test_x.py": TEST, "shapes.py": RIGHT}, "", "shapes", "solution.py"),
    "src and tests": (
        {"tests/test_shapes.py": TEST, "tests/conftest.py": "", "src/shapes.py": RIGHT},
        "tests",
        "src/shapes",
        "solution.py tests/conftest.py",
    ),
    "one of many": (
        {"t/test_shapes.py": TEST, "t/test_other.py": "def test(): 1", "conftest.py": ""},
        "t/test_shapes.py",
        "shapes",
        "conftest.py",
    ),
    "a package": (
        {"test_shapes.py": "from geo import shapes\ndef test(): 1", "geo/shapes.py": RIGHT},
        "",
        "geo/shapes",
        "solution.py",
    ),
    "a script": ({"test_x.py": "def test(): run(['python', 'shapes.py'])"}, "", "shapes", ""),
    "named solution": ({"test_x.py": TEST.replace("shapes", "solution")}, "", "solution", ""),
    "only JUnit": ({"Checks.java": JUNIT % "Checks"}, "Checks.java", "Tally", ""),
    "Maven": (
        {
            "src/test/java/a/b/TallyTest.java": "package a.b;" + JUNIT % "TallyTest",
            "src/main/java/a/b/Tally.java": "package a.b; class Tally {}",
            "solution/Tally.java": "package a.b; class Tally {}",
            "lib/more.jar": "",
        },
        "src/test/java/a/b/TallyTest.java",
        "src/main/java/a/b/Tally",
        "lib/more.jar solution.java",
    ),
}


@pytest.mark.parametrize(("files", "given", "subject", "others"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_students_file_and_what_the_tests_use_are_found(
    files, given, subject, others, tmp_path
):
    imported = recognise(write(tmp_path / "old", files) / given, "lab")
    assert (imported.bank["file"], len(imported.bank["suite"])) == (subject, 1)
    assert sorted(imported.files.keys() - {*imported.bank["suite"]}) == others.split()


def test_a_doubt_about_the_students_file_is_settled_by_the_labs_id(tmp_path):
    write(tmp_path, {"test_x.py": "import sizes\n" + TEST, "shapes.py": "", "sizes.py": ""})
    with pytest.raises(UsageError, match=r"not clear which file .* shapes.py, sizes.py"):
        recognise(tmp_path, "lab")
    assert recognise(tmp_path, "shapes").bank["file"] == "shapes"


def test_a_gradescope_zip_keeps_its_points_and_what_it_hides(tmp_path):
    source = write(tmp_path / "old", GRADESCOPE)
    before, archive = contents(source), shutil.make_archive(tmp_path / "hw", "zip", source)
    run = labjudge("import", archive, "--course", tmp_path / "course")
    said = ("gradescope-utils", "starter.py", "requirements.txt", "no leaderboard", "verify hw")
    assert [each for each in said if each not in run.stdout] == [], run.stdout + run.stderr
    assert (
        "already" in labjudge("import", source, "--lab=hw", "--course", tmp_path / "course").stdout
    )
    lab = tmp_path / "course/reference/hw"
    assert contents(source) == before and not (lab / "answers.txt").exists()
    with Judge(tmp_path / "course") as judge:
        assert judge.grade(lab / "solution.py").score == 5
        cases = judge.grade(lab / "mistakes/incorrect_1.py").cases
    found = [(case.points, case.max_points, case.hidden) for case in cases]
    assert sorted(found) == [(0, 0, True), (0, 3, True), (2, 2, False)]


def test_two_files_of_students_are_both_handed_in(tmp_path):
    sizes = "import sizes\ndef test_big():\n    assert sizes.BIG\n"
    write(tmp_path, {"tests/test_shapes.py": TEST, "tests/test_sizes.py": sizes})
    write(tmp_path, {"shapes.py": RIGHT, "sizes.py": "BIG = 9\n"})
    for _again in range(2):
        assert labjudge("import", "tests", "--lab", "hw", cwd=tmp_path).returncode == 0
    bank = yaml.safe_load((tmp_path / "testcases/hw.yaml").read_text())
    with Judge(tmp_path) as judge:
        score = judge.grade(tmp_path / "reference/hw/solution").score
    assert (bank["hand_in"], score) == (["shapes.py", "sizes.py"], 2)


def test_a_suite_that_does_not_load_is_not_imported(tmp_path):
    source = write(tmp_path / "old", {"test_shapes.py": "import not_installed\n" + TEST})
    run = labjudge("import", source, "--course", tmp_path / "course")
    assert (run.returncode, "not_installed" in run.stderr) == (2, True)
    assert not (tmp_path / "course").exists()


def test_a_starter_beside_the_tests_is_not_taken_for_the_solution(tmp_path):
    source = write(tmp_path / "old", {"test_shapes.py": TEST, "shapes.py": "def area(a, b): ..."})
    run = labjudge("import", source, "--course", tmp_path / "course")
    assert (run.returncode, "has no solution" in run.stdout) == (0, True), run.stderr
    with Judge(tmp_path / "course") as judge:
        assert judge.grade(write(tmp_path / "s", {"shapes.py": RIGHT})).score == 1
