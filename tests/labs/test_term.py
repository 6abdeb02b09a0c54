"""Twenty labs of the kinds that three real courses set across a term.

In `fixtures/term/`, a line `--- path` starts each file of the course. After the path of a wrong
answer stand the codes of the notes that it must get.
"""

import json
import re

from tests.support import FIXTURES, labjudge, write

FILES = [
    found
    for file in sorted((FIXTURES / "term").iterdir())
    for found in re.findall(r"(?ms)^--- (\S+)(.*?)\n(.*?)(?=^--- |\Z)", file.read_text())
]
TOLD = {
    re.split("[./]", path)[2]: {*codes.split()}
    for path, codes, _text in FILES
    if path.startswith("submissions/wrong/")
}


def test_each_lab_takes_a_right_answer_and_says_what_is_wrong_with_another(tmp_path):
    write(tmp_path, {path: text.rstrip() + "\n" for path, _codes, text in FILES})
    run = labjudge("grade", "--seed", 1, cwd=tmp_path)
    assert run.returncode == 0, run.stdout + run.stderr
    found = {"right": {}, "wrong": {}}
    for result in json.loads((tmp_path / "out/results.json").read_text())["results"]:
        notes = [*result["notes"], *(case["problem"] for case in result["cases"])]
        codes = {note["code"] for note in notes if note}
        found[result["student"]][result["lab"]] = (result["score"] == result["max_score"], codes)
    assert len(TOLD) == 20
    assert found["right"] == dict.fromkeys(TOLD, (True, set()))
    assert found["wrong"] == {lab: (False, codes) for lab, codes in TOLD.items()}
