"""`verify` and `handout` claim no more than is so."""

from judge.course.folder import Course
from judge.course.lab_files import read_statement
from judge.i18n import speaking
from tests.grading.labs import write_lab
from tests.support import labjudge, write


def test_a_statement_that_was_never_written_reaches_no_student(tmp_path):
    assert labjudge("new", "own", cwd=tmp_path).returncode == 0
    write(tmp_path, {"reference/own/statement.en.md": "Count them.\n"})
    done = labjudge("handout", "handout", cwd=tmp_path)
    assert (done.returncode, "statement.th.md still has the example" in done.stdout) == (0, True)
    assert [file.name for file in tmp_path.glob("handout/own/statement*")] == ["statement.en.md"]
    with speaking("th"):
        assert read_statement(Course(tmp_path).labs()[0]) == "Count them.\n"


def test_a_lab_whose_output_is_fixed_can_be_proven(tmp_path):
    write_lab(tmp_path, 'program: {}\ncases: [{stdin: ""}]\n', 'print("Hello")\n')
    done = labjudge("verify", "--seeds", 2, cwd=tmp_path)
    assert (done.returncode, done.stdout.split()[-1]) == (0, "Proven.")
    assert "constant" not in done.stdout


def test_a_constant_still_must_not_pass_a_lab_that_has_input(tmp_path):
    write_lab(tmp_path, 'program: {}\ncases: [{stdin: "1"}]\n', "print(input())\n")
    done = labjudge("verify", "--seeds", 2, cwd=tmp_path)
    assert (done.returncode, "Always answering" in done.stdout) == (1, True)


def test_nothing_is_called_proven_when_no_mutant_was_tried(tmp_path):
    bank = "functions: {f: {params: {n: int}, returns: int}}\n"
    bank += "cases: [{random: {n: 1..999}, count: 4}]\n"
    write_lab(tmp_path, bank, files={"solution.cpp": "int f(int n) { return n; }\n"})
    done = labjudge("verify", "--seeds", 2, cwd=tmp_path)
    assert (done.returncode, "Proven" in done.stdout, "no proof" in done.stdout) == (0, False, True)
