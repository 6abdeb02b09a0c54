"""A class in groups that behave alike, and one hint for a group, this year and next."""

import json
import shutil

import pytest

from tests.support import FIXTURES, labjudge, write

BANK = """\
    format: 1
    functions:
      peak: {params: {xs: "list[int]"}, returns: int}
    cases:
      - {args: [[4, 9, 2, 2, 7]], visible: true}
      - {args: [[1, 5, 5, 8]], visible: true}
      - {args: [[6, 0, 3]]}
"""
FIRST = "def peak(xs):\n    return xs.index(max(xs))\n"
LAST = "def peak(xs):\n    return max(range(len(xs)), key=lambda i: (xs[i], i))\n"
FROM_ONE = "def peak(xs):\n    # own words\n    return xs.index(max(xs)) + 1\n"
FROM_ONE_BY_LOOP = """\
    def peak(numbers):
        for place, number in enumerate(numbers, 1):
            if number == max(numbers):
                return place
"""
CLASS = {
    "ann": FIRST,
    "bo": LAST,
    "cy": "def peak(xs):\n    return 0 if len(xs) < 2 else -5\n",
    "di": FROM_ONE,
    "ed": FROM_ONE_BY_LOOP,
    "flo": FROM_ONE.replace("own words", "other words"),
    "gus": "def peak(xs:\n",
}
HINT = "Positions count from <0>."


def graded(course, *flags):
    done = labjudge("grade", *flags, cwd=course)
    assert done.returncode == 0, done.stderr
    results = json.loads((course / "out/results.json").read_text("utf-8"))["results"]
    return {each["student"]: each for each in results}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {f"submissions/{name}/peak.py": code for name, code in CLASS.items()}
    files |= {"testcases/peak.yaml": BANK, "reference/peak/solution.py": FIRST}
    return write(tmp_path_factory.mktemp("groups"), files)


@pytest.fixture(scope="module")
def results(course):
    return graded(course)


@pytest.fixture(scope="module")
def hinted(course, results, tmp_path_factory):
    """A copy of the course, after a hint was written, and then corrected."""
    copy = shutil.copytree(course, tmp_path_factory.mktemp("hinted") / "course")
    for text in ("A slip.", HINT):
        words = (text, "--thai", "ตำแหน่งนับจาก 0", "--label", "count from one")
        done = labjudge("hint", results["di"]["group"], *words, cwd=copy)
        assert "3 students get the hint" in done.stdout, done.stderr
    return copy


def test_programs_that_behave_alike_share_a_group(course, results):
    groups = {name: result["group"] for name, result in results.items()}
    assert groups["ann"] is groups["bo"] is None
    assert groups["di"] == groups["ed"] == groups["flo"]
    assert len({groups["cy"], groups["di"], groups["gus"]} - {None}) == 3
    page = (course / "out/index.html").read_text("utf-8")
    places = [page.index(f'id="group-{groups[name]}"') for name in ("di", "cy")]
    largest = page[places[0] : places[1]]
    for part in ("Every wrong answer is 1 too large.", "xs = [0]", "A typical program, by di"):
        assert part in largest
    assert f"labjudge hint {groups['di']}" in largest


def test_an_input_on_which_classmates_with_full_marks_disagree_is_dropped(results):
    assert results["cy"]["counterexample"]["args"] == [[0, 1]]


def test_everyone_in_the_group_gets_its_hint(hinted, results):
    after = graded(hinted)
    assert [name for name, each in after.items() if each["diagnosis"]] == ["di", "ed", "flo"]
    assert [(r["score"], r["group"]) for r in after.values()] == [
        (r["score"], r["group"]) for r in results.values()
    ]
    assert "Positions count from &lt;0&gt;." in (hinted / "out/students/ed.html").read_text("utf-8")
    assert "Programs that count from one" in (hinted / "out/index.html").read_text("utf-8")
    (file,) = hinted.glob("reference/peak/mistakes/groups/*")
    assert not any(part in file.read_text("utf-8") for part in ("return", "words", "enumerate"))


def test_the_hint_serves_next_year_with_other_cases_and_in_a_handout(hinted, tmp_path):
    course = tmp_path / "next"
    shutil.copytree(hinted / "reference", course / "reference")
    bank = BANK.replace("[6, 0, 3]]}", "[-40, 70, 3, 3, 1, 0, 8]], visible: true}")
    new = "def peak(v):\n    return len(v[: v.index(max(v)) + 1])\n"
    write(course, {"testcases/peak.yaml": bank})
    write(tmp_path, {"same/peak.py": new, "other/peak.py": new.replace("+ 1]", "+ 2]")})
    assert labjudge("handout", tmp_path / "handout", cwd=course).returncode == 0
    for folder in (course, tmp_path / "handout"):
        said = labjudge("check", tmp_path / "same/peak.py", cwd=folder).stdout
        for part in (HINT, "xs = [0]", "Every wrong answer is 1 too large."):
            assert part in said
        assert HINT not in labjudge("check", tmp_path / "other/peak.py", cwd=folder).stdout
    write(tmp_path, {"zero/peak.py": "def peak(xs):\n    return 0\n"})
    said = labjudge("check", tmp_path / "zero/peak.py", cwd=tmp_path / "handout").stdout
    assert "xs = [0, 1]" in said
    # Ties are not in the bank's cases, so they cannot count against a program with full marks.
    write(tmp_path, {"last/peak.py": LAST})
    assert labjudge("check", tmp_path / "last/peak.py", cwd=tmp_path / "handout").returncode == 0


def test_a_stored_hint_still_finds_its_group(course, tmp_path):
    copy = shutil.copytree(course, tmp_path / "course", ignore=shutil.ignore_patterns("out"))
    stored = (FIXTURES / "stored" / "group-hint-1.yaml").read_bytes()
    write(copy, {"reference/peak/mistakes/groups/last-year.yaml": stored})
    hints = {name: each["diagnosis"] for name, each in graded(copy).items() if each["diagnosis"]}
    assert [*hints] == ["di", "ed", "flo"]
    assert hints["ed"]["hint"] == {"en": "Positions count from 0.", "th": "ตำแหน่งนับจาก 0"}


@pytest.mark.parametrize(
    ("student", "text", "complaint"),
    [(None, "x", "has no group 7"), ("di", " ", "is empty"), ("gus", "x", "do not run")],
)
def test_a_hint_that_can_reach_nobody_is_refused(course, results, student, text, complaint):
    done = labjudge("hint", results[student]["group"] if student else 7, text, cwd=course)
    assert (done.returncode, complaint in done.stderr) == (2, True)
    assert not (course / "reference/peak/mistakes").exists()
