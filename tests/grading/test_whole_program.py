import pytest

from judge.bank.model import Comparison
from judge.course.folder import Course
from judge.errors import UsageError
from judge.kinds.program.compare import compare_output
from judge.values import Tolerance
from tests.grading.labs import open_lab
from tests.languages.test_notebook import notebook
from tests.support import ROOT, Judge, codes, labjudge, write

AVERAGE = ROOT / "examples" / "course"
RIGHT = (AVERAGE / "reference/average/solution.py").read_text()


@pytest.fixture(scope="module")
def average():
    with Judge(AVERAGE) as judge:
        yield judge


@pytest.mark.parametrize(
    ("expected", "actual", "options", "code"),
    [
        ("1 2\n", "\n 1\r\n\t2", {}, None),
        ("1 2", "1", {}, "output_ends"),
        ("", "1", {}, "output_extra"),
        ("1 2", "1\xa02", {}, "output_differs"),
        ("Yes", "YES", {}, "output_differs"),
        ("Yes", "YES", {"ignore_case": True}, None),
        ("1", "1.0", {}, "output_differs"),
        ("1 0.5 1000000", "+1. 5.001e-1 1000001", {"tolerance": Tolerance(0.001, 0.001)}, None),
        ("0.5", "0.502", {"tolerance": Tolerance(0.001, 0.001)}, "output_differs"),
        ("10", "1_0", {"tolerance": Tolerance(0.001, 0.001)}, "output_differs"),
        ("1", "nan", {"tolerance": Tolerance(1, 1)}, "output_differs"),
        ("1 2\n3\n", "1  2 \n3\n\n", {"space": "lines"}, None),
        ("1 2\n3\n", "1\n2 3\n", {"space": "lines"}, "output_differs"),
        ("1 2\n", "1  2\n", {"space": "exact"}, "output_differs"),
        ("1\n", "1", {"space": "exact"}, "output_ends"),
    ],
)
def test_comparison(expected, actual, options, code):
    note = compare_output(expected, actual, Comparison(**options))
    assert (note and note.code) == code


def test_a_difference_keeps_both_lines_with_their_spaces():
    params = compare_output("a\nb c\nd\n", "a\n\nb\tx \nd\n", Comparison()).params
    assert (params["expected_line"], params["expected_text"]) == (2, "b c\n")
    assert (params["actual_line"], params["actual_text"], params["actual"]) == (3, "b\tx \n", "x")


@pytest.mark.parametrize("language", ["python", "notebook", "java", "cpp"])
def test_the_right_examples(average, language):
    assert average.grade(AVERAGE / "submissions" / f"{language}-right").score == 10


def test_the_wrong_examples(average):
    whole = average.grade(AVERAGE / "submissions/cpp-whole-division")
    assert whole.diagnosis.mistake == "whole_division"
    prompts = average.grade(AVERAGE / "submissions/python-prompts")
    assert (prompts.score, prompts.cases[0].problem.code) == (0, "prompt_differs")


def test_verify_proves_the_example():
    done = labjudge("verify", "--course", AVERAGE, "--seeds", 3, "--jobs", 1)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"if __name__ == '__main__':\n  exec({RIGHT!r})", None),
        ("n, *a = map(int, open(0).read().split())\nprint(sum(a) / n)\nexit()", None),
        ("import sys\nn, *a = map(int, sys.stdin.buffer.read().split())\nprint(sum(a) / n)", None),
        (f"import threading\nthreading.Timer(0.01, exec, [{RIGHT!r}, {{}}]).start()", None),
        (RIGHT + "import sys\nprint('debug', file=sys.stderr)", None),
        (RIGHT + "input()\ninput()", "error_input"),
        (RIGHT + "exit(3)", "exited"),
        ("", "output_ends"),
    ],
    ids=["guard", "open(0)", "buffer", "thread", "stderr", "more input", "status", "empty"],
)
def test_ways_to_write_a_program(average, tmp_path, text, code):
    problem = average.grade(write(tmp_path, {"a.py": text})).cases[0].problem
    assert (problem and problem.code) == code


@pytest.mark.parametrize("folder", ["", "average/"])
def test_the_program_is_graded_and_not_its_helper(average, tmp_path, folder):
    files = {"start.py": "import a\nprint(a.mean)", "a.py": RIGHT.replace("print", "mean = ")}
    write(tmp_path / folder, files)
    assert average.grade(tmp_path).full_marks


def course(folder, cases, files, program="program:"):
    bank = f"format: 1\n{program}\ncases:\n  - {cases}\n"
    return write(folder, {"testcases/sum.yaml": bank} | files)


@pytest.mark.parametrize("pattern", ["sum/*.in", "sum/*", "sum\\*.in"])
def test_cases_from_files_as_windows_and_macos_leave_them(tmp_path, pattern):
    files = {"10.in": b"3\r\n", "10.ans": "สาม\r\n".encode("cp874"), "._2.in": b"\0"}
    files |= {"2.in": "1\n".encode("utf-16"), "2.ans": "หนึ่ง\n".encode("utf-8-sig")}
    write(tmp_path / "testcases/sum", files)
    (lab,) = Course(course(tmp_path, f"files: {pattern}", {})).labs()
    found = [(entry.fixed[0].input.args, entry.fixed[0].expected) for entry in lab.entries]
    assert found == [(["1\n"], "หนึ่ง\n"), (["3\n"], "สาม\n")]
    assert all(entry.hidden for entry in lab.entries)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        *((f"files: '{p}'", "yaml:4: No file in") for p in ("", ".", "no/*", "../*.in", "/*")),
        ("files: 'no**.in'", "yaml:4: No file in"),
        ("files: binary.in", "yaml:4: .*binary.in is not text"),
        ("files: lone.in", "lone.in:1: Nothing gives this case's answer"),
        ("args: [1]", "yaml:4: Unknown key `args`"),
    ],
)
def test_broken_cases_are_refused(tmp_path, case, message):
    files = {"testcases/binary.in": b"\0", "testcases/lone.in": "1", "outside.in": "1"}
    with pytest.raises(UsageError, match=message):
        Course(course(tmp_path, case, files)).labs()


def test_a_checker_decides_and_its_failure_is_no_zero(tmp_path):
    checker = """
        from judge.lab import Fault
        def adds_up(case):
            if sum(map(int, case.actual.split())) != int(case.args[0]):
                return Fault("wrong sum")
        """
    files = {"reference/sum/checker.py": checker}
    files |= {f"{word}.py": f"print(2, {word!r})" for word in ("3", "4", "three")}
    course(tmp_path, "{stdin: 5, stdout: 1 4}", files, "program: {checker: adds_up}")
    with Judge(tmp_path) as judge:
        scores = [judge.grade(tmp_path / f"{word}.py").score for word in ("3", "4", "three")]
    assert scores == [1, 0, None]


@pytest.mark.parametrize(
    ("cell", "note"),
    [("from google.colab import drive", "cell_failed"), ("my notes :)", "top_level_cell")],
)
def test_a_notebooks_failing_cell_is_noted_and_costs_nothing(average, tmp_path, cell, note):
    right = (ROOT / "examples/course/reference/average/solution.py").read_text()
    result = average.grade(write(tmp_path, {"average.ipynb": notebook(cell, right)}))
    assert (result.full_marks, codes(result), result.notes[0].params["cell"]) == (True, [note], 2)


@pytest.mark.parametrize(
    ("cell", "code"), [("print([][0])", "error_index"), ("print(", "error_syntax")]
)
def test_a_notebooks_failing_cell_explains_a_wrong_output(average, tmp_path, cell, code):
    result = average.grade(write(tmp_path, {"average.ipynb": notebook("x = 1", cell)}))
    problem = result.cases[0].problem
    assert (problem.code, problem.params["cell"], problem.params["line"]) == (code, 3, 1)


def test_lines_are_laid_side_by_side_only_where_a_difference_could_hide(tmp_path):
    with open_lab(
        tmp_path, 'program: {}\ncases: [{stdin: "", stdout: "1\\n", visible: yes}]'
    ) as lab:
        assert "Difference" not in lab.told(lab.grade("print(0)"))
        assert "Difference" in lab.told(lab.grade("print('1\\xa0')"))
