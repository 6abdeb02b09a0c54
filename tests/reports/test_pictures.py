"""A picture hook that goes wrong loses only the picture."""

import pytest

from tests.cli.classroom import WRONG, course_with, grade
from tests.support import TWICE, write

HOOK = "import time\nfrom judge.lab import *\n\ndef picture(case, say):\n    {}\n"
BROKEN = {
    "raises": "raise ValueError",
    "exits": "raise SystemExit",
    "hangs": "time.sleep(30)",
    "does not compile": "return (",
    "a number": "return 5",
    "text": "return '<svg>'",
    "not a shape": "return [Picture('c', 9, 9, ['<svg>'], 't')]",
    "text for a number": "return [Picture('c', 9, 9, [Box('\"><b>', 0, 1, 1)], 't')]",
    "unknown style": "return [Picture('c', 9, 9, [Circle(0, 0, 1, 'pink')], 't')]",
    "half a point": "return [Picture('c', 9, 9, [Line([(1,)])], 't')]",
    "too many shapes": "return [Picture('c', 9, 9, [Circle(0, 0, 1)] * 30_000, 't')]",
}


def graded_with(folder, body):
    hook = {"reference/twice/picture.py": HOOK.format(body)}
    return grade(course_with(folder, {"a.py": WRONG}, TWICE | hook), "--seed", 1)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return grade(course_with(tmp_path_factory.mktemp("plain"), {"a.py": WRONG}), "--seed", 1)


@pytest.mark.parametrize("fault", BROKEN)
def test_only_the_instructor_hears_of_a_broken_hook(tmp_path, plain, fault):
    graded = graded_with(tmp_path, BROKEN[fault])
    assert (graded.status, graded.stderr) == (0, "")
    assert (graded.page("a"), graded.scores) == (plain.page("a"), plain.scores)
    assert "picture.py failed" in graded.stdout
    assert "picture.py failed" in (graded.out / "index.html").read_text()


def test_odd_but_sound_shapes_are_drawn_and_their_words_stay_text(tmp_path):
    shapes = "[Line({(0, 0), (5, 5)}, arrow=True), Label(1, 1, '<blink>')]"
    graded = graded_with(tmp_path, f"return [Picture('\"<blink>', 0, 0, {shapes}, '')]")
    assert graded.status == 0, graded.stderr
    assert "<polygon" in graded.page("a")
    assert graded.page("a").count("&lt;blink&gt;") == 3


def test_a_hook_cannot_change_the_recorded_answer(tmp_path):
    files = {
        "testcases/pair.yaml": """\
            format: 1
            functions:
              pair: {params: {n: int}, returns: "list[int]"}
            cases:
              - {args: [1], expected: [1, 1], visible: true}
            """,
        "reference/pair/picture.py": HOOK.format("case.actual.clear()"),
        "submissions/a.py": "def pair(n):\n    return [n, 5]\n",
    }
    assert grade(write(tmp_path, files)).result("a", "pair")["cases"][0]["actual"] == [1, 5]
