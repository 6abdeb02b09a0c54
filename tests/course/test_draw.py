from itertools import islice

import pytest

from judge.bank.hooks import Hooks
from judge.bank.model import HookName
from judge.course.draw import case_inputs, practice_inputs
from judge.course.folder import Course
from judge.errors import JudgeFault
from tests.support import TWICE, write

HEAD = "format: 1\nfunctions: {twice: {params: {n: int}, returns: int}}\ncases:\n"
DRAWN = "  - {name: any, generator: numbers, count: 2, inputs_each: 3}\n"


def hooks(folder, body, cases=DRAWN):
    files = {"reference/twice/generators.py": f"def numbers(rng, count):\n    {body}\n"}
    write(folder, TWICE | files | {"testcases/twice.yaml": HEAD + cases})
    return Hooks(Course(folder).labs()[0])


def test_a_draw_depends_on_the_seed_and_not_on_other_entries(tmp_path):
    body = "while True: yield [rng.randrange(10**9)]"
    alone = hooks(tmp_path / "a", body)
    second = hooks(tmp_path / "b", body, DRAWN.replace("any", "new") + DRAWN)
    assert [(case.name, len(case.inputs)) for case in case_inputs(alone, 1)] == [
        ("any 1", 3),
        ("any 2", 3),
    ]
    first, beside_another, other_seed = (
        [(case.name, case.inputs) for case in case_inputs(*each)]
        for each in ((alone, 1), (second, 1), (alone, 2))
    )
    assert first == beside_another[2:] != other_seed


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ("return 1 / 0", "ZeroDivisionError: division by zero (generators.py:2)"),
        ("raise SystemExit", "SystemExit"),
        ("return [[1]]", "count = 6, len(inputs) = 1"),
        ("return [['1']] * count", "it gave ['1']"),
        ("return [1] * count", "it gave 1"),
        ("return (", "SyntaxError"),
    ],
)
def test_a_broken_generator_is_the_judges_fault(tmp_path, body, detail):
    with pytest.raises(JudgeFault) as raised:
        case_inputs(hooks(tmp_path, body), 1)
    assert detail in raised.value.params["detail"]


def test_a_hook_that_hangs_is_stopped(tmp_path):
    hanging = hooks(tmp_path, "import time; time.sleep(5)")
    with pytest.raises(JudgeFault, match="did not end"):
        hanging.call(HookName("generators", "numbers"), None, 1, seconds=0.05)


def test_labs_do_not_share_modules_or_print(tmp_path, capsys):
    generators = "from shared import N\ndef numbers(rng, count): return [[N]] * count"
    for number in (1, 2):
        files = {
            "reference/twice/shared.py": f"N = {number}\nprint(N)\n",
            "reference/twice/generators.py": generators,
            "testcases/twice.yaml": HEAD + DRAWN,
        }
        (lab,) = Course(write(tmp_path / str(number), TWICE | files)).labs()
        assert case_inputs(Hooks(lab), 1)[0].inputs[0].args == [number]
    assert capsys.readouterr().out == ""
    assert not [*tmp_path.rglob("__pycache__")]


def test_practice_ends_and_never_shows_a_hidden_input(tmp_path):
    cases = "  - {args: [2]}\n  - {args: [9], visible: true}\n" + DRAWN
    lab = hooks(tmp_path, "return [[n % 3] for n in range(count)]", cases)
    assert [given.args for given in islice(practice_inputs(lab, "x"), 9)] == [[9], [0], [1]]
