import re
import textwrap

import pytest

from judge.bank.hooks import Hooks
from judge.course.draw import case_inputs
from judge.course.folder import Course
from judge.languages.python.mutants import mutants
from tests.grading.courses import BANK, FROM_ZERO, LARGEST, RIGHT, bank_with, course
from tests.support import labjudge, write

GENERATORS = textwrap.dedent(LARGEST["reference/largest/generators.py"])


def verify(folder):
    return labjudge("verify", "--course", folder, "--seeds", 6)


def test_a_sound_bank_is_proven(tmp_path):
    sound = LARGEST[BANK].rstrip(" ") + "          - {args: [[4]]}\n"
    run = verify(course(tmp_path, bank=sound))
    assert (run.returncode, run.stdout.count("✓"), run.stdout.count("✗")) == (0, 5, 0), run.stdout


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"mistakes/harmless": RIGHT}, "harmless.py has full marks in 6 of 6 draws"),
        ({"mistakes/broken": "def largest(:"}, "broken.py cannot be run"),
        ({"solution_other": FROM_ZERO}, "solution_other.py fails `negative`"),
        (
            {
                "solution_slow": "import time\ndef largest(xs):\n"
                "    end = time.process_time() + 0.15\n"
                "    while time.process_time() < end: pass\n    return max(xs)"
            },
            "solution_slow.py fails `mixed 1` (seed 0) within half the limits",
        ),
        ({"solution": "def largest(xs):\n    raise KeyError"}, "solution.py failed"),
        (
            {
                "generators": GENERATORS + "import random\n"
                "def mixed(rng, count):\n    return [[[random.getrandbits(40)]]] * count"
            },
            "differs between two draws",
        ),
        (
            {
                "generators": GENERATORS
                + "def mixed(rng, count):\n    return [[[hash('a')]]] * count"
            },
            "differs from run to run",
        ),
        (
            {"generators": GENERATORS + "def valid(case):\n    return len(case.args[0]) < 6"},
            "`valid` rejects an input of `mixed 1`",
        ),
        (
            {"bank": bank_with("[{args: [[7]]}, {args: [[7, 1]]}, {args: [[-1]]}]")},
            "Always answering 7 scores 2",
        ),
        ({"smaller": "def smaller(case):\n    yield [[]]"}, "which is not valid"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_hole_is_found(tmp_path, changes, complaint):
    run = verify(course(tmp_path, **changes))
    assert run.returncode == 1, run.stdout + run.stderr
    assert complaint in run.stdout


def test_an_escaping_mutant_comes_with_a_case_that_catches_it(tmp_path):
    weak = bank_with("\n          - args: [[3, 1]]\n          - args: [[-4, -5]]")
    first = verify(course(tmp_path, bank=weak))
    assert first.returncode == 1
    assert "`best = number  →  pass` has full marks in 6 of 6 draws" in first.stdout
    cases = re.findall(r"^  - function: .*\n(?:    \w+: .*\n)+", first.stdout, re.MULTILINE)
    with (tmp_path / BANK).open("a") as bank:
        bank.writelines(cases)
    assert "Wrong, yet able to get full marks: 0." in verify(tmp_path).stdout


def test_adding_a_mistake_changes_no_draw(tmp_path):
    def drawn():
        return case_inputs(Hooks(Course(tmp_path).labs()[0]), 3)

    course(tmp_path)
    before = drawn()
    write(tmp_path, {"reference/largest/mistakes/another.py": FROM_ZERO})
    assert drawn() == before


def test_mutants_cover_comparisons_bounds_constants_and_statements():
    source = (
        'def f(n: int) -> int:\n    """Doc."""\n    for i in range(n):\n'
        "        if i < 2:\n            return i + n\n"
    )
    made = mutants(source)
    changes = {mutant.after for mutant in made}
    assert {"if i <= 2:", "for i in range(n - 1):", "for i in range(1, n):"} <= changes
    assert {"if i < 3:", "return i - n", "pass"} <= changes
    assert len({mutant.text for mutant in made}) == len(made)
    assert all("Doc." in mutant.text for mutant in made)
