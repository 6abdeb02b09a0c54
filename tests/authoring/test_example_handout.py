"""The three labs teach as well from their handout as from the course."""

import json

import pytest

from judge.cli import main
from tests.support import ROOT, labjudge


@pytest.fixture
def result_of(capsys):
    """`check` in this process, since starting Python would take longer than most checks."""

    def check(file, handout, lab):
        main(["check", str(file), "--json", "--seed=3", f"--lab={lab}", f"--course={handout}"])
        return json.loads(capsys.readouterr().out)["results"][0]

    return check


@pytest.mark.parametrize(
    ("lab", "hooks", "picture"),
    [
        ("fifteen", [], "L + B"),
        ("hanoi", ["checker.py", "pegs.py", "picture.py"], "=1="),
        ("maze", [], "Your way"),
    ],
)
def test_a_lab_at_home(tmp_path, result_of, lab, hooks, picture):
    handout = tmp_path / "handout"
    assert labjudge("handout", handout, "--lab", lab, cwd=ROOT).returncode == 0
    assert sorted(file.name for file in (handout / "reference").rglob("*.py")) == hooks

    starters = [file for file in (handout / lab).iterdir() if file.suffix != ".md"]
    assert {file.suffix for file in starters} == {".py", ".java", ".cpp", ".c"}
    for file in starters:
        cases = result_of(file, handout, lab)["cases"]
        assert {case["problem"]["code"] for case in cases} == {"not_written"}, file

    mistakes = ROOT / "reference" / lab / "mistakes"
    firsts = [file for file in mistakes.glob("*.py") if "." not in file.stem]
    assert firsts
    for file in firsts:
        result = result_of(file, handout, lab)
        assert result["diagnosis"]["mistake"] == file.stem
        slow = any(case["verdict"] == "time_limit" for case in result["cases"])
        assert result["counterexample"] or slow, file

    pictured = {"fifteen": "blank_counted", "hanoi": "moves_backwards", "maze": "fewest_moves"}
    file = mistakes / f"{pictured[lab]}.py"
    assert picture in labjudge("check", file, cwd=handout).stdout
