import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.course.folder import Course
from judge.intake import limits
from judge.intake.students import Student
from judge.intake.submission import read_file, read_student
from tests.support import EXAMPLE, FIXTURES, write

LABS = EXAMPLE.read_banks(())
BOARD = "def isBoardLegal(b):\n    return True\n"
MAZE = "def findShortestWay(maze, ball, hole):\n    return ''\n"


def read(folder, only=None):
    chosen = [lab for lab in LABS if only in (None, lab.id)]
    others = [lab for lab in LABS if lab not in chosen]
    found, ungraded = read_student(Student("s", (folder,)), chosen, others)
    return found, {each.file: each.reason.code for each in ungraded}


def helpers(submission):
    return {source.name: source.text for source in submission.code.helpers}


@pytest.mark.parametrize(
    ("files", "placed"),
    [
        ({"maze.py": BOARD, "lab7.py": MAZE}, {"fifteen": "maze.py", "maze": "lab7.py"}),
        ({"all.py": BOARD + MAZE}, {"fifteen": "all.py", "maze": "all.py"}),
        ({"a.py": "def isBoardLegal(b:\n"}, {"fifteen": "a.py"}),
        ({"a.py": "def is_board_legal(b): pass"}, {"fifteen": "a.py"}),
        ({"6630_Lab_7 (1).py": "?"}, {"fifteen": "6630_Lab_7 (1).py"}),
        ({"hanoi/main.py": "?"}, {"hanoi": "hanoi/main.py"}),
        ({"lab70.py": "?", "amazed.py": "?"}, {}),
    ],
)
def test_a_file_is_placed_by_its_function_and_then_its_name(tmp_path, files, placed):
    found, _ = read(write(tmp_path, files))
    assert {lab: each.file for lab, each in found.items()} == placed


MEAN = "def mean(xs):\n    return 0\n"
WEEKS = {
    f"testcases/{lab}.yaml": f"format: 1\n{kind}\ncases: [{{{case}}}]"
    for lab, kind, case in (
        ("wk3", "functions: {mean: {params: {n: int}, returns: int}}", "args: [1]"),
        ("wk4", "program: {}", "stdin: '1'"),
        ("wk5", "functions: {mean: {params: {n: int}, returns: int}}", "args: [1]"),
        ("wk6", "functions: {spread: {params: {n: int}, returns: int}}", "args: [1]"),
    )
}


@pytest.mark.parametrize(
    ("files", "placed"),
    [
        ({"wk4.py": MEAN + "print(mean(1))"}, {"wk4": "wk4.py"}),
        ({"WK 4 (1).py": "def Mean(x): pass"}, {"wk4": "WK 4 (1).py"}),
        ({"wk4/main.py": MEAN + "print(mean(1))"}, {"wk4": "wk4/main.py"}),
        ({"wk4/wk3.py": MEAN}, {"wk3": "wk4/wk3.py"}),
        ({"wk5.py": MEAN}, {"wk5": "wk5.py"}),
        ({"wk6.py": MEAN + "def spread(n):\n    return mean(n)"}, {"wk6": "wk6.py"}),
        ({"wk3.py": MEAN + "def spread(n): pass"}, {"wk3": "wk3.py", "wk6": "wk3.py"}),
        ({"wk4.py": "def spread(n): pass"}, {"wk4": "wk4.py", "wk6": "wk4.py"}),
    ],
)
def test_a_file_that_is_named_for_a_lab_belongs_to_it(tmp_path, files, placed):
    labs = Course(write(tmp_path / "course", WEEKS)).read_banks(())
    student = Student("s", (write(tmp_path / "s", files),))
    for chosen in (labs, *([lab] for lab in labs)):
        found, _ = read_student(student, chosen, [lab for lab in labs if lab not in chosen])
        expected = {lab.id: placed[lab.id] for lab in chosen if lab.id in placed}
        assert {lab: each.file for lab, each in found.items()} == expected


@pytest.mark.parametrize(
    "others",
    [
        [f"data/{number}.txt" for number in range(30)],
        [f"{number}.py" for number in range(30)],
        [f"data{number}/a.txt" for number in range(30)],
        ["env/lib/python3.11/site-packages/lab7.py"],
        ["env/conda-meta/history", "env/lib/python3.11/lab7.py"],
        ["src/pyvenv.cfg", "src/Lib/lab7.py"],
    ],
    ids=range(6),
)
def test_the_likeliest_files_are_looked_at_first(tmp_path, monkeypatch, others):
    monkeypatch.setattr(limits, "MAX_FILES", 20)
    found, _ = read(
        write(tmp_path, dict.fromkeys(others, BOARD) | {"src/lab7.py": BOARD}), "fifteen"
    )
    assert found["fifteen"].file == "src/lab7.py"
    assert "/lib/" not in str(found["fifteen"].notes).lower()


def test_the_only_lab_takes_a_nameless_file_but_not_another_labs(tmp_path):
    found, reasons = read(write(tmp_path, {"work.py": "?", "m.py": MAZE}), only="fifteen")
    assert (found["fifteen"].file, reasons) == ("work.py", {"m.py": "other_lab"})


@pytest.mark.parametrize(
    ("winner", "rival"),
    [("src/LAB7.py", "a.py"), ("lab7 (1).py", "a.py"), ("zz.py", "old/a.py"), ("a.py", "b.py")],
)
def test_the_choice_between_rivals_is_fixed_and_noted(tmp_path, winner, rival):
    found, reasons = read(write(tmp_path, {rival: BOARD, winner: BOARD}))
    assert [note.params for note in found["fifteen"].notes] == [{"chosen": winner, "others": rival}]
    assert reasons == {rival: "rival"}


def test_helpers_are_those_that_are_used(tmp_path):
    files = {
        "lab7.py": "import a, random\nopen('data/rows.txt')\n" + BOARD,
        "a.py": "from b import x",
        "b.py": "import a",
        "data/rows.txt": "1",
        "random.py": MAZE,
        "spare.py": "",
        "ows.txt": "",
    }
    found, reasons = read(write(tmp_path, files))
    assert helpers(found["fifteen"]).keys() == {"a.py", "b.py", "data/rows.txt"}
    assert reasons == {"spare.py": "no_lab", "ows.txt": "not_code"}


def test_a_second_download_serves_only_where_the_first_is_missing(tmp_path):
    files = {"a.py": "1", "a (1).py": "2", "b (2).py": "3", "math (1).py": "4"}
    found, reasons = read(write(tmp_path, files | {"lab7.py": "import a, b, math\n" + BOARD}))
    assert helpers(found["fifteen"]) == {"a.py": "1", "b.py": "3"}
    assert reasons.keys() == {"a (1).py", "math (1).py"}


def test_a_file_outside_the_main_folder_needs_its_package_named(tmp_path):
    files = {"new/lab7.py": "import a\n" + BOARD, "old/a.py": "", "a.py": ""}
    found, reasons = read(write(tmp_path, files))
    assert not helpers(found["fifteen"])
    assert reasons.keys() == {"old/a.py", "a.py"}


@pytest.mark.parametrize(
    ("main", "helper", "main_head", "helper_head"),
    [
        ("Lab7 (1).java", "Board (1).java", "", ""),
        ("src/app/Lab7.java", "src/model/Board.java", "package app; import model.*;", "model"),
        ("th/ac/app/Lab7.java", "th/ac/Board.java", "package th.ac.app; import th.ac.*;", "th.ac"),
    ],
)
def test_a_java_helper_is_found(example, tmp_path, main, helper, main_head, helper_head):
    package = helper_head and f"package {helper_head};"
    files = {
        main: main_head + "class Lab7 { boolean isBoardLegal(int[][] b) { return Board.YES; } }",
        helper: package + "public class Board { public static boolean YES = true; }",
    }
    assert example.grade(write(tmp_path, files), "fifteen").score == 5


NAMES = ("lab7.py", "Lab7 (1).py", "a.py", "a/b.py", "old/a.py", "x.ZIP", "n.pdf", "m.ipynb")


@given(st.dictionaries(st.sampled_from(NAMES), st.sampled_from((BOARD, MAZE, "", "\0"))))
def test_every_file_is_used_or_listed(tmp_path_factory, texts):
    files = {name: f"# {name}\nimport a\n{text}" for name, text in texts.items()}
    found, reasons = read(write(tmp_path_factory.mktemp("student"), files))
    used = {each.file for each in found.values()}
    for each in found.values():
        sources = getattr(each.code, "helpers", ())
        used |= {source.text.partition("\n")[0].removeprefix("# ") for source in sources}
    assert sorted([*used, *reasons]) == sorted(files)


def test_clutter_is_passed_over_and_the_rest_explained(tmp_path):
    clutter = ("__MACOSX/lab7.py", "._lab7.py", ".DS_Store", ".ipynb_checkpoints/lab7.py")
    files = dict.fromkeys((*clutter, "env/pyvenv.cfg", "env/bin/lab7.py", "work.RAR"), BOARD)
    assert read(write(tmp_path, files)) == ({}, {"env": "environment", "work.RAR": "archive"})


def test_links_and_pipes_are_never_opened(tmp_path):
    write(tmp_path, {"other/lab7.py": BOARD, "s/maze.py": "import lab7, other\n" + MAZE})
    student = tmp_path / "s"
    (student / "lab7.py").symlink_to(tmp_path / "other/lab7.py")
    (student / "other").symlink_to(tmp_path / "other")
    (student / "broken.py").symlink_to(tmp_path / "nothing")
    os.mkfifo(student / "hanoi.py")
    found, reasons = read(student)
    assert list(found) == ["maze"]
    assert reasons == dict.fromkeys(("lab7.py", "other", "broken.py", "hanoi.py"), "link")
    assert not helpers(found["maze"])
    assert not helpers(read_file(student / "maze.py", LABS, [])["maze"])
    assert read(student / "other") == ({}, {"other": "link"})


def test_one_file_takes_helpers_beside_it_but_no_secrets(tmp_path):
    files = {"lab7.py": "import a, tools, reference\n" + BOARD, "a.py": ""}
    write(tmp_path, files | {"tools/b.py": "", "reference/solution.py": ""})
    found = read_file(tmp_path / "lab7.py", LABS, [tmp_path / "reference"])
    assert helpers(found["fifteen"]).keys() == {"a.py", "tools/b.py"}
    assert not helpers(read_file(tmp_path / "lab7.py", LABS, [tmp_path])["fifteen"])


def test_a_notebook_may_be_large_but_not_its_code(tmp_path):
    padding = "#" * (limits.MAX_FILE_MB << 20)

    def notebook(source, **rest):
        return json.dumps({"cells": [{"cell_type": "code", "source": source, **rest}]})

    files = {
        "lab7.ipynb": notebook(BOARD, outputs=[padding]),
        "maze.ipynb": notebook(MAZE + padding),
        "hanoi.py": padding + "\n",
    }
    found, _ = read(write(tmp_path, files))
    assert found["fifteen"].code.main.text == BOARD
    assert {found[lab].code.problem.code for lab in ("maze", "hanoi")} == {"file_too_large"}


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [
        ("MAX_FILES", 4, "too_many_files"),
        ("MAX_DEPTH", 1, "too_deep"),
        ("MAX_TOTAL_MB", 1, "too_much"),
    ],
)
def test_what_is_over_a_limit_is_listed(tmp_path, monkeypatch, limit, value, reason):
    monkeypatch.setattr(limits, limit, value)
    files = {f"a/b/{number}.py": "#" * 300_000 for number in range(4)}
    found, reasons = read(write(tmp_path, files | {"lab7.py": BOARD}))
    assert found["fifteen"].file == "lab7.py"
    assert reason in reasons.values()


def test_a_name_that_is_not_utf8_can_be_reported(example, tmp_path):
    right = (FIXTURES / "forms/python/fifteen/full__plain.py").read_bytes()
    result = example.grade(write(tmp_path, {os.fsdecode("งาน7.py".encode("cp874")): right}))
    assert result.full_marks
    assert result.file.isprintable()


def test_a_file_in_a_language_that_the_lab_takes_comes_first(tmp_path):
    lab = replace(next(lab for lab in LABS if lab.id == "fifteen"), languages=("java",))
    java = "class A { boolean isBoardLegal(int[][] b) { return true; } }"
    folder = write(tmp_path, {"lab7.py": BOARD, "A.java": java})
    assert read_student(Student("s", (folder,)), [lab], [])[0]["fifteen"].file == "A.java"
