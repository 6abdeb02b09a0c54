"""The labs of examples/course are proven, grade their class, and give hints from a handout."""

import json

import pytest

from tests.support import ROOT, labjudge

COURSE = ROOT / "examples" / "course"

SCORES = {
    "loan": {"python-wrong": 6, "java-wrong": 6, "cpp-wrong": 4},
    "dictionary": {"python-wrong": 2, "java-wrong": 5, "cpp-wrong": 2},
    "ranks": {"python-wrong": 0, "python-sorts": 0},
    "rain": {"python-wrong": 1, "java-wrong": 2, "cpp-wrong": 1},
    "orders": {"python-wrong": 4},
    "sales": {"python-wrong": 3, "java-wrong": 4, "cpp-wrong": 7},
    "search_tree": {"python-wrong": 7, "java-wrong": 5},
}
HINTS = {
    "loan": "What does the formula divide by",
    "dictionary": "ไก่ is filed under ก",
    "ranks": "Two students who tie for the top",
    "rain": "nobody measured the rain",
    "orders": "ordered more than once",
    "sales": "the run that ends on the last day",
    "search_tree": "how many nodes hold it",
}


def succeed(*arguments):
    done = labjudge(*arguments, "--course", COURSE)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("lab", SCORES)
def test_the_lab_is_proven(lab):
    succeed("verify", lab, "--seeds", 2)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    succeed("grade", *(f"--lab={lab}" for lab in SCORES), "--seed", 1, "--out", out)
    return json.loads((out / "results.json").read_text(encoding="utf-8"))["results"]


@pytest.mark.parametrize("lab", SCORES)
def test_the_class_gets_its_scores(lab, results):
    handed_in = [each for each in results if each["lab"] == lab and each["status"] != "missing"]
    scores = {each["student"]: each["score"] for each in handed_in}
    languages = ["python"] if lab == "ranks" else ["python", "java", "cpp"]
    assert scores == SCORES[lab] | {f"{language}-right": 10 for language in languages}


@pytest.mark.parametrize("lab", HINTS)
def test_the_handout_gives_the_hint(lab, tmp_path):
    succeed("handout", tmp_path, "--lab", lab)
    wrong = COURSE / "submissions" / "python-wrong" / f"{lab}.py"
    done = labjudge("check", wrong, "--course", tmp_path, "--seed", 2)
    assert done.returncode == 1
    assert HINTS[lab] in done.stdout


def test_a_whole_program_in_java_has_the_time_to_get_its_hint(results):
    (result,) = (r for r in results if (r["student"], r["lab"]) == ("java-wrong", "sales"))
    assert result["diagnosis"]["mistake"] == "first_run"


def test_the_lab_with_supplied_code_is_proven_and_gives_its_hint(tmp_path):
    succeed("verify", "ring", "--seeds", 1)
    succeed("grade", "--lab=ring", "--seed", 1, "--out", tmp_path)
    results = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))["results"]
    graded = {each["student"]: each for each in results if each["file"]}
    assert {name: each["score"] for name, each in graded.items()} == {
        "cpp-right": 7,
        "cpp-wrong": 5,
    }
    assert graded["cpp-wrong"]["diagnosis"]["mistake"] == "only_forwards"
