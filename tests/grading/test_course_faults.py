"""A lab's fault is that lab's alone, and its code is loaded as it now is."""

import os

import pytest

from judge.bank.hooks import Hooks
from judge.bank.model import HookName
from judge.course.folder import Course
from judge.errors import JudgeFault
from tests.grading.labs import open_lab
from tests.support import TWICE, Judge, labjudge, verdicts, write

RIGHT = TWICE["reference/twice/solution.py"]
BROKEN = {
    "mistyped": ("half", {"testcases/half.yaml": "format: 1\nfunctons: {}\n"}),
    "empty": ("half", {"testcases/half.yaml": ""}),
    "twice": ("half", {"testcases/half.yaml": "", "testcases/half.yml": ""}),
    "reserved": ("notes", {"testcases/notes.yaml": TWICE["testcases/twice.yaml"]}),
}


@pytest.mark.parametrize(("lab", "banks"), BROKEN.values(), ids=BROKEN)
def test_a_broken_bank_stops_check_only_for_its_own_lab(tmp_path, lab, banks):
    write(tmp_path, TWICE | banks | {"mine.py": RIGHT, "other.py": "def half(n):\n    return 0\n"})
    done = labjudge("check", "mine.py", cwd=tmp_path)
    assert (done.returncode, "Score: 3 of 3" in done.stdout) == (0, True)
    assert "A lab is left out" in done.stderr and f"{lab}.y" in done.stderr
    # The one lab that can be read does not claim the file.
    done = labjudge("check", "other.py", cwd=tmp_path)
    assert (done.returncode, done.stdout, f"{lab}.y" in done.stderr) == (2, "", True)


def test_a_hook_is_loaded_with_its_helpers_as_they_now_are(tmp_path):
    hook = {"reference/twice/generators.py": "from board import size\n"}
    (lab,) = Course(write(tmp_path, TWICE | hook)).read_banks([])
    name, helper = HookName("generators", "size"), lab.folder / "board.py"

    def size_with(text):
        helper.write_text(text)
        os.utime(helper, (0, 0))
        return Hooks(lab).call(name)

    assert size_with("def size(): return 1") == 1
    with pytest.raises(JudgeFault, match="SyntaxError"):
        size_with("def size() return 22")
    assert size_with("def size(): return 3") == 3


def test_a_solution_and_a_mistake_use_a_helper(tmp_path):
    bank = """\
        functions: {twice: {params: {n: int}, returns: int}}
        cases: [{random: {n: 1..99}, count: 4}]
        """
    files = {
        "adding.py": "def add(a, b):\n    return a + b\n",
        "mistakes/off.py": "from adding import add\n\ndef twice(n):\n    return add(n, n + 1)\n",
        "mistakes/hints.yaml": "off: {hint: One too many.}\n",
    }
    solution = "from adding import add\n\ndef twice(n):\n    return add(n, n)\n"
    with open_lab(tmp_path, bank, solution, files) as lab:
        assert verdicts(lab.grade(RIGHT)) == ["accepted"] * 4
        assert lab.grade("def twice(n):\n    return 2 * n + 1\n").diagnosis.mistake == "off"


@pytest.mark.parametrize(
    "body",
    [
        "import math, decimal\ndef third(n):\n    decimal.getcontext().prec -= 10\n"
        "    return str(decimal.Decimal(n) / 3)\n",
        "def third(n):\n    import numpy\n    digits = numpy.get_printoptions()['precision']\n"
        "    numpy.set_printoptions(precision=digits - 1)\n    return str(numpy.array([n / 3]))\n",
    ],
)
def test_a_librarys_settings_do_not_carry_from_one_input_to_the_next(tmp_path, body):
    bank = """\
        format: 1
        functions: {third: {params: {n: int}, returns: str}}
        cases:
          - {args: [1], visible: true}
          - {args: [2], visible: true}
          - {random: {n: 1..99}, inputs_each: 3}
        """
    write(tmp_path, {"testcases/third.yaml": bank, "reference/third/solution.py": body})
    with Judge(tmp_path) as judge:
        result = judge.grade(write(tmp_path, {"third.py": body}) / "third.py", practise=True)
    assert verdicts(result) == ["accepted"] * 3
    assert result.counterexample is None
