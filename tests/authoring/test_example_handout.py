"""The three labs teach as well from their handout as from the course."""

import json

import pytest

from judge.course.lab_files import mistake_files, mistake_name
from tests.support import EXAMPLE, ROOT, labjudge

LABS = {lab.id: lab for lab in EXAMPLE.labs()}


def result_of(file, handout, lab):
    run = labjudge("check", file, "--json", "--seed", 3, "--lab", lab, cwd=handout)
    return json.loads(run.stdout)["results"][0]


@pytest.mark.parametrize(
    ("lab", "hooks", "picture"),
    [
        ("fifteen", [], "L + B"),
        ("hanoi", ["checker.py", "pegs.py", "picture.py"], "=1="),
        ("maze", [], "Your way"),
    ],
)
def test_a_lab_at_home(tmp_path, lab, hooks, picture):
    handout = tmp_path / "handout"
    assert labjudge("handout", handout, "--lab", lab, cwd=ROOT).returncode == 0
    assert sorted(file.name for file in (handout / "reference").rglob("*.py")) == hooks

    starters = [file for file in (handout / lab).iterdir() if file.suffix != ".md"]
    assert {file.suffix for file in starters} == {".py", ".java", ".cpp"}
    for file in starters:
        cases = result_of(file, handout, lab)["cases"]
        assert {case["problem"]["code"] for case in cases} == {"not_written"}, file

    firsts = [file for file in mistake_files(LABS[lab]) if file.stem == mistake_name(file)]
    for file in firsts:
        result = result_of(file, handout, lab)
        assert result["diagnosis"]["mistake"] == file.stem
        slow = any(case["verdict"] == "time_limit" for case in result["cases"])
        assert result["counterexample"] or slow, file

    pictured = {"fifteen": "blank_counted", "hanoi": "moves_backwards", "maze": "fewest_moves"}
    file = LABS[lab].folder / "mistakes" / f"{pictured[lab]}.py"
    assert picture in labjudge("check", file, cwd=handout).stdout
