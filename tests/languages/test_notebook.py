import json

import pytest

from judge.languages.base import read_source
from judge.languages.model import Unusable
from tests.support import ROOT, codes, write

RIGHT = "def twice(n):\n    return 2 * n"


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True)} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# งาน"}, *cells]})


def python_of(cell):
    return read_source("a.ipynb", notebook(cell).encode()).text


def grade(judge, folder, *cells):
    return judge.grade(write(folder, {"a.ipynb": notebook(*cells)}))


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("!echo it's (\n%cd x\nx = 1", "pass\npass\nx = 1"),
        ("pip install numpy", "pass"),
        ("!pip install \\\n  numpy\nx = 1", "pass\n\nx = 1"),
        ("if x:\n    !ls\n    y = !pwd", "if x:\n    pass\n    pass"),
        ("len?\n?len\nos.path??", "pass\npass\npass"),
        ("%time x = f()", "x = f()"),
        ("\n%%time\nx = 1", "\n\nx = 1"),
        ("%%bash\nls", "\n"),
        ("%%writefile a.py\nx = 1", "\nx = 1"),
        ("%%writefile in.txt\n1 2", "\n"),
        ("  if x:\n    y = 1", "if x:\n  y = 1"),
        ("x = 1 # (\r\n!ls", "x = 1 # (\npass"),
        ("x = '#('\n!ls", "x = '#('\npass"),
    ],
)
def test_what_only_ipython_understands_is_left_out(cell, python):
    assert python_of(cell) == python


@pytest.mark.parametrize(
    "cell",
    [
        "x = (a\n  %b\n  != c)",
        "x = a \\\n  %b",
        "x = '''\n!bang\n%d\nwhy?\n'''",
        "x = ('#', a\n  %b)",
        "x = ('\\')', a\n  %b)",
        "pip = 1 # why?",
    ],
)
def test_python_that_looks_like_a_magic_is_kept(cell):
    assert python_of(cell) == cell


@pytest.mark.parametrize(
    "text",
    ["", RIGHT, "[]", '{"cells": [1]}', '{"worksheets": []}', '{"a":' + "[" * 100_000],
    ids=lambda text: text[:12],
)
def test_a_damaged_notebook_is_named(text):
    with pytest.raises(Unusable) as raised:
        read_source("a.IPYNB", text.encode())
    assert raised.value.problem.code == "damaged_notebook"


def test_cells_run_in_order_and_failing_ones_are_noted(twice, tmp_path):
    result = grade(twice, tmp_path, "def twice(n)", "twice = None", "", "x = 1\n1 / 0", RIGHT)
    assert result.full_marks
    assert codes(result) == ["top_level_cell", "top_level_error"]
    assert [(n.params["cell"], n.params["line"]) for n in result.notes] == [(2, 1), (5, 2)]


@pytest.mark.parametrize(
    ("line", "code"), [("return [][n]", "error_index"), ("return 2 n", "error_syntax")]
)
def test_an_error_names_its_cell_and_line(twice, tmp_path, line, code):
    result = grade(twice, tmp_path, "!ls\nx = 1", f"%%time\ndef twice(n):\n    {line}", "y = 1")
    problem = result.cases[0].problem
    assert problem.code == code
    assert [problem.params[key] for key in ("cell", "line", "source")] == [3, 3, line]


def test_a_notebook_without_code(twice, tmp_path):
    assert grade(twice, tmp_path).cases[0].problem.code == "missing_function"


def test_the_examples(example):
    examples = ROOT / "examples" / "submissions"
    assert all(
        example.grade(examples / "notebook-all-right", lab).full_marks for lab in example.labs
    )
    problem = example.grade(examples / "notebook-crashes", "fifteen").cases[0].problem
    assert (problem.code, problem.params["cell"]) == ("error_index", 3)
