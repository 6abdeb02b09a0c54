"""`init` and `new`."""

import json

import jsonschema
import pytest
import yaml

from tests.support import ROOT, labjudge, write


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def course(tmp_path):
    assert labjudge("init", "my course", cwd=tmp_path).returncode == 0
    return tmp_path / "my course"


def test_a_new_course_is_the_example_and_grades_its_class(course):
    run = labjudge("grade", "--lab", "fifteen", cwd=course)
    assert (run.returncode, str(course) in run.stdout) == (0, True), run.stderr
    assert labjudge("verify", "fifteen", "--seeds", 2, cwd=course).returncode == 0
    for lab in ("fifteen", "maze", "hanoi"):
        bank = (course / f"testcases/{lab}.yaml").read_text()
        assert bank.partition("\n")[2] == (ROOT / f"testcases/{lab}.yaml").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        ["lab8"],
        ["007"],
        ["แล็บที่-1"],
        ["count", "--program"],
        ["sort", "--kind", "files"],
        ["pay", "--kind", "subtasks"],
    ],
)
def test_a_new_lab_is_proven_and_fits_the_schema(tmp_path, arguments):
    lab = arguments[0]
    assert labjudge("new", *arguments, cwd=tmp_path).returncode == 0
    run = labjudge("verify", "--seeds", 10, cwd=tmp_path)
    assert (run.returncode, lab in run.stdout) == (0, True), run.stdout
    bank = (tmp_path / "testcases" / f"{lab}.yaml").read_text()
    schema = tmp_path / "testcases" / bank.splitlines()[0].partition("$schema=")[2]
    jsonschema.validate(yaml.safe_load(bank), json.loads(schema.read_text()))


def test_two_new_labs_tell_their_files_apart(course):
    for lab in ("one", "two"):
        assert labjudge("new", lab, cwd=course / "reference").returncode == 0
    run = labjudge("check", "reference/two/solution.py", "--json", cwd=course)
    assert [result["lab"] for result in json.loads(run.stdout)["results"]] == ["two"]


@pytest.mark.parametrize(
    "lab", ["maze", "MAZE", "notes", "total", "../up", "a/b", "a.b", "_x", "", "nul", "x" * 61]
)
def test_new_refuses_a_taken_or_unusable_id(course, lab):
    before = snapshot(course.parent)
    run = labjudge("new", lab, cwd=course)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert snapshot(course.parent) == before


def test_new_keeps_a_solution_that_has_no_bank_yet(tmp_path):
    write(tmp_path, {"reference/draft/solution.py": "mine", "testcases/.keep": ""})
    run = labjudge("new", "draft", cwd=tmp_path)
    assert (run.returncode, "reference/draft" in run.stderr) == (2, True)
    assert len(snapshot(tmp_path)) == 2


@pytest.mark.parametrize(
    "mine", ["reference/maze/solution.py", "testcases/own.yaml", "reference", "submissions"]
)
def test_init_writes_nothing_over_an_instructors_work(tmp_path, mine):
    write(tmp_path, {mine: "mine"})
    assert labjudge("init", tmp_path).returncode == 2
    assert snapshot(tmp_path) == {tmp_path / mine: b"mine"}


def test_init_may_share_a_folder_with_other_files(tmp_path):
    write(tmp_path, {"README.md": "mine"})
    assert labjudge("init", ".", cwd=tmp_path).returncode == 0
    assert (tmp_path / "README.md").read_text() == "mine"
    assert (tmp_path / "testcases/maze.yaml").is_file()
