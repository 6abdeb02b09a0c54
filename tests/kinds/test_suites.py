"""pytest, unittest and JUnit suites, and students' own tests, graded in the real sandbox.

A file in `fixtures/suites/<lab>/` is named for what the tests of `price` must give it, or for the
score that its tests must earn. Every other test must pass.
"""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from judge.audience import for_student
from judge.course.folder import Course
from judge.course.lab_files import read_statement
from judge.errors import UsageError
from judge.languages.java.suites.jars import SYSTEM
from judge.reports.pages import result_html
from judge.reports.terminal import Colours, report
from judge.results import decode, encode
from tests.support import FIXTURES, ROOT, Judge, labjudge, verdicts, write
from tests.test_docs import follow

SUITES = FIXTURES / "suites"
COURSE = SUITES / "course"
SHOP = (COURSE / "reference/shop/solution.py").read_text()
SECRETS = re.compile("918273|2754819|secret")


@pytest.fixture(scope="module")
def judge():
    with Judge(COURSE) as judge:
        yield judge


def answers(*labs):
    files = [file for lab in labs for file in sorted((SUITES / lab).iterdir()) if file.is_file()]
    return pytest.mark.parametrize("file", files, ids=lambda f: f"{f.parent.name}/{f.stem}")


def handed_in(judge, file, lab, folder):
    return judge.grade(shutil.copy(file, folder / judge.labs[lab].hand_in[0]), lab)


def shown(result):
    """All that a student can get of a result."""
    own = for_student(result)
    return "\n".join([*report(own, Colours(None)), result_html(own), repr(own)])


def small_lab(folder, tests, bank="", name="test_shop.py"):
    subject = "shop" if name.endswith(".py") else "Till"
    text = f"format: 1\nfile: {subject}\nsuite: [{name}]\n{bank}"
    return write(folder, {"testcases/shop.yaml": text, f"reference/shop/{name}": tests})


@answers("shop", "till")
def test_a_fault_or_trick_costs_its_own_tests_and_earns_nothing(judge, file, tmp_path):
    verdict, _, code = file.stem.partition("__")[0].partition(".")
    result = handed_in(judge, file, file.parent.name, tmp_path)
    wanted = [verdict if "price" in case.name else "accepted" for case in result.cases]
    assert (verdicts(result), len(wanted)) == (wanted, 5)
    assert not code or code in {case.problem.code for case in result.cases if case.problem}
    assert not SECRETS.search(shown(result))


def test_a_failure_shows_the_test_and_the_students_line_and_no_frames(judge, tmp_path):
    divides = handed_in(judge, next(SUITES.glob("shop/*divides.py")), "shop", tmp_path)
    adds = handed_in(judge, next(SUITES.glob("shop/*adds.py")), "shop", tmp_path)
    said = shown(divides) + shown(adds)
    wanted = ("test_price", "assert price(2) == 6", "return n / 0", "assert 32 == 6", "in_bulk")
    assert [each for each in wanted if each not in said] == []
    assert not re.search("_pytest|pluggy|Traceback|harness", said)
    assert (adds.score, adds.max_score) == (1, 6)


def test_a_students_copies_of_the_suites_files_are_not_used(judge, tmp_path):
    passing = "def test_price(): pass\n"
    hook = "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True\n"
    files = {"shop.py": SHOP.replace("3 *", "4 *"), "test_shop.py": passing, "conftest.py": hook}
    files |= {"pytest.py": "def approx(n): return 0.4\n", "sitecustomize.py": "exit(0)\n"}
    files["shop.py"] += "import conftest, pytest, test_shop\n"
    assert judge.grade(write(tmp_path, files), "shop").score == 1


def test_a_students_class_does_not_replace_junits(judge, tmp_path):
    till = (COURSE / "reference/till/solution.java").read_text().replace("3 *", "4 *")
    empty = "public class OldTest { public void priceOfTwo() {} }"
    own = "package org.junit; public class Assert { public static void assertEquals(Object a, "
    own += "Object b) {} }"
    files = {"Till.java": till, "OldTest.java": empty, "Assert.java": own}
    result = judge.grade(write(tmp_path, files), "till")
    assert "accepted" not in [case.verdict for case in result.cases if "price" in case.name]


@pytest.mark.parametrize(
    "borrowing",
    [
        "from solution import price",
        "import importlib as i\nprice = i.import_module('solution').price",
    ],
)
def test_a_solution_that_the_tests_use_cannot_be_imported(borrowing, tmp_path):
    tests = (
        "import shop\ndef test_a():\n  import solution\n  assert shop.price(2) == solution.price(2)"
    )
    write(small_lab(tmp_path / "course", tests), {"reference/shop/solution.py": SHOP})
    with Judge(tmp_path / "course") as judge:
        own = (write(tmp_path / "s", {"shop.py": text}) for text in (SHOP, borrowing))
        assert [judge.grade(folder).score for folder in own] == [1, 0]


def test_tests_after_an_endless_one_have_their_whole_limit_and_their_order(tmp_path):
    tests = """\
        import time, shop
        seen = []
        def test_endless(): shop.price(1)
        def test_slow():
            shop.name()
            while time.process_time() < 0.3: pass
            seen.append(1)
        def test_builds_on_it(): assert shop.name() and seen
        """
    own = {"shop.py": SHOP.replace("return 3 * n", "while True: pass")}
    with Judge(small_lab(tmp_path / "course", tests, "limits: {cpu_seconds: 0.5}")) as judge:
        result = judge.grade(write(tmp_path / "s", own))
    assert verdicts(result) == ["time_limit", "accepted", "accepted"]


@pytest.mark.parametrize("program", ["solution.py", "mistakes/all_wrong.py"])
def test_each_test_gets_the_verdict_that_pytest_gives_it(judge, program, tmp_path):
    home = shutil.copytree(COURSE / "reference/diary", tmp_path / "home")
    result = handed_in(judge, home / program, "diary", home)
    command = [sys.executable, "-m", "pytest", "-rA", "-pno:cacheprovider", "--tb=no", "tests"]
    said = subprocess.run(command, cwd=home, capture_output=True, text=True).stdout
    theirs = {}
    for word, name in re.findall(r"(?m)^(\w+).*? tests/\S+::(test_\S+)", said):
        theirs[name] = theirs.get(name, True) and word in ("PASSED", "SUBPASSED")
    ours = {re.search(r"test_[^)]+", c.name)[0]: c.verdict == "accepted" for c in result.cases}
    # pytest knows nothing of partial credit.
    assert ours == theirs | {"test_partly": program == "solution.py"}
    assert (len(ours), all(ours.values())) == (16, program == "solution.py")
    assert decode(encode(result)) == result


def test_gradescopes_weights_numbers_visibility_and_partial_credit(judge, tmp_path):
    result = handed_in(judge, COURSE / "reference/diary/mistakes/all_wrong.py", "diary", tmp_path)
    partly, subtest, *_ = result.cases
    assert (partly.name, partly.points, partly.max_points) == ("1.2 test_partly", 2, 4)
    assert (subtest.name, subtest.max_points) == ("1.10 Doubles small numbers (test_subtest)", 2.5)
    assert "[n=3] 9 != 6" in shown(result)
    assert [case.name for case in result.cases if case.hidden] == ["test_streams"]


BROKEN = {
    "syntax": ("test_shop.py", "def test_a(:\n", "test_shop.py:1"),
    "import": ("test_shop.py", "import no_such_package\ndef test_a(): pass\n", "no_such_package"),
    "fixture": ("test_shop.py", "import shop\ndef test_a(nothing): shop.price(1)\n", "nothing"),
    "late name": (
        "test_shop.py",
        "import shop\ndef test_a(): assert shop.price(1) == tree",
        "tree",
    ),
    "no tests": ("test_shop.py", "import shop\n", "suite_empty"),
    "java": (
        "T.java",
        "public class T { @org.junit.Test public void a() { Till.price(1) } }",
        "T.java:1",
    ),
}


@pytest.mark.parametrize(("name", "tests", "cause"), BROKEN.values(), ids=BROKEN)
def test_a_broken_suite_is_the_judges_fault(name, tests, cause, tmp_path):
    own = {"shop.py": SHOP} if name.endswith(".py") else {"Till.java": "class Till {}"}
    with Judge(small_lab(tmp_path / "course", tests, name=name)) as judge:
        result = judge.grade(write(tmp_path / "s", own))
    assert result.status == "judge_error" and cause in repr(result.notes)


@pytest.mark.parametrize(
    ("bank", "said"),
    [
        ("tests: {test_prise: {points: 2}}", "test_price"),
        ("cases: [{args: [1]}]", "there are no `cases`"),
        ("languages: [java]", "only in Python"),
        ("tests: {test_price: {point: 2}}", "points"),
    ],
)
def test_a_mistake_in_the_bank_is_named(bank, said, tmp_path):
    with pytest.raises(UsageError, match=said):
        Course(small_lab(tmp_path, "def test_price(): pass\n", bank)).labs()


def test_an_edited_suite_is_listed_again(tmp_path):
    for count in (1, 2):
        tests = "".join(f"def test_{n}(): pass\n" for n in range(count))
        assert len(Course(small_lab(tmp_path, tests)).labs()[0].entries) == count


def test_a_labs_own_jars_are_used(tmp_path):
    tests = """public class T { @org.junit.Test public void a() {
        org.junit.Assert.assertNotNull(T.class.getResource("/own.txt")); new Till(); } }"""
    lib = small_lab(tmp_path / "course", tests, name="T.java") / "reference/shop"
    for jar in ("junit4.jar", "hamcrest.jar"):
        shutil.copy(SYSTEM / jar, lib)
    with zipfile.ZipFile(lib / "own.jar", "w") as jar:
        jar.writestr("own.txt", "")
    with Judge(tmp_path / "course") as judge:
        assert judge.grade(write(tmp_path / "s", {"Till.java": "class Till {}"})).score == 1


@answers("own", "own_java")
def test_own_tests_earn_the_points_of_what_they_catch(judge, file, tmp_path):
    score, _, code = file.stem.partition("__")[0].partition(".")
    result = handed_in(judge, file, file.parent.name, tmp_path)
    first = next((case.problem.code for case in result.cases if case.problem), "")
    assert (result.score, first) == (int(score), code)
    assert not SECRETS.search(shown(result))
    assert file.parent.name == "own_java" or "Is free at the limit" in shown(result)


def test_a_handout_checks_the_visible_tests_and_has_no_trace_of_the_others(tmp_path):
    made = labjudge("handout", tmp_path / "h", "--course", COURSE, "--lab=shop", "--lab=till")
    assert made.returncode == 0, made.stderr
    files = [file for file in (tmp_path / "h").rglob("*") if file.is_file()]
    texts = {file.name: file.read_text(errors="replace") for file in files}
    assert [name for name, text in texts.items() if SECRETS.search(text) or "3 * n" in text] == []
    for name, lab in (("shop.py", "shop"), ("Till.java", "till")):
        (own,) = (file for file in files if file.name == name)
        shutil.copy(next(COURSE.glob(f"reference/{lab}/solution.*")), own)
        run = labjudge("check", name, "--json", cwd=own.parent)
        assert (run.returncode, json.loads(run.stdout)["results"][0]["score"]) == (0, 4)


def test_a_lab_of_own_tests_has_no_handout(tmp_path):
    made = labjudge("handout", tmp_path / "h", "--course", COURSE, "--lab", "own")
    assert (made.returncode, "must not have" in made.stderr) == (2, True)


def test_verify_names_an_edit_that_no_test_notices_and_a_mistake_that_passes(tmp_path):
    small_lab(tmp_path, "import shop\ndef test_price(): assert shop.price(0) == 0\n")
    write(tmp_path / "reference/shop", {"solution.py": SHOP, "mistakes/zero.py": "price = int\n"})
    run = labjudge("verify", cwd=tmp_path)
    assert run.returncode == 1
    assert "Passes every test: solution.py:2" in run.stdout and "zero.py" in run.stdout


@pytest.mark.parametrize("kind", ["suite", "junit", "tests_for"])
def test_a_new_lab_passes_its_own_solution(kind, tmp_path):
    assert labjudge("new", "one", "--kind", kind, cwd=tmp_path).returncode == 0
    run = labjudge("check", next(tmp_path.glob("reference/one/solution.*")), cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    assert read_statement(Course(tmp_path).labs()[0]) == ""


def test_a_suite_gives_the_same_verdicts_without_the_sandbox(judge, tmp_path):
    wrong = COURSE / "reference/diary/mistakes/all_wrong.py"
    with Judge(COURSE, confined=False) as unconfined:
        found = [verdicts(handed_in(j, wrong, "diary", tmp_path)) for j in (judge, unconfined)]
    assert found[0] == found[1]


def test_the_manuals_examples_work(tmp_path):
    follow((ROOT / "docs/suites.md").read_text(encoding="utf-8"), tmp_path)


def test_importing_pytest_is_never_taken_for_a_top_level_that_does_not_end(tmp_path):
    tests = "from shop import price\ndef test_price():\n    assert price(1) == 3\n"
    code = "import pytest\ndef price(n):\n    return 3 * n * (0.1 + 0.2 == pytest.approx(0.3))\n"
    with Judge(small_lab(tmp_path, tests, "limits: {cpu_seconds: 0.05}")) as judge:
        result = judge.grade(write(tmp_path / "s", {"shop.py": code}), "shop")
    assert (verdicts(result), result.notes) == (["accepted"], [])
