import pytest
from msgspec.structs import replace

from judge.intake.submission import read_course_program, read_upload
from judge.languages.model import RunMain, Source, Task
from judge.languages.program import built
from judge.sandbox.model import Limits
from tests.support import EXAMPLE, write

SIX = '#include <cstdio>\n#include <queue>\n#include "%s"\nint main() { printf("%%d", six()); }'
JAVA = "class Solution { public static void main(String[] a) { System.out.print(Six.six()); } }"


def lab_in(folder):
    return replace(EXAMPLE.read_banks(["hanoi"])[0], folder=folder)


def helpers(lab, program):
    return {
        each.name: each.text
        for each in read_course_program(lab / program, lab_in(lab)).code.helpers
    }


@pytest.mark.parametrize(
    ("program", "files"),
    [
        (
            "mistakes/x.py",
            {
                "mistakes/x.py": "import copy\nfrom _near import six\nprint(copy.copy(six))",
                "mistakes/copy.py": "raise SystemExit",
                "mistakes/_near.py": "from tools.numbers import six",
                "tools/numbers.py": "six = 6",
            },
        ),
        (
            "mistakes/x.cpp",
            {
                "mistakes/x.cpp": SIX % "../six.h",
                "mistakes/queue.cpp": "int six() { return 7; }",
                "six.h": "int six();",
                "six.cpp": '#include "six.h"\nint six() { return 6; }',
            },
        ),
        (
            "Solution.java",
            {"Solution.java": JAVA, "Six.java": "class Six { static int six() { return 6; } }"},
        ),
    ],
)
def test_a_program_runs_with_its_helpers(tmp_path, example, program, files):
    code = read_course_program(write(tmp_path, files) / program, lab_in(tmp_path)).code
    task = Task((), Limits(), runs_main=True)
    with built(code, task, example.sandbox) as running:
        (outcome,) = running.run([RunMain("")], task.limits)
    assert outcome.printed.strip() == b"6"


def test_data_and_unrelated_code_stay_out(tmp_path):
    files = {
        "solution.py": "import a\nopen('data.txt')",
        "a.py": "import b",
        "b.py": "",
        "a.h": "",
        "data.txt": "",
        "hooks.py": "",
        "Solution.java": "class Solution { int mistakes; Six six; }",
        "Six.java": "class Six {}",
        "Other.java": "class Other {}",
        "mistakes/Slow.java": "class Solution {}",
        "solution.h": "int f();",
        "solution.cpp": '#include "solution.h"\nint f() { return 1; }',
        "mistakes/x.cpp": '#include "solution.h"\nint f() { return 2; }',
    }
    write(tmp_path, files)
    assert helpers(tmp_path, "solution.py").keys() == {"a.py", "b.py"}
    assert helpers(tmp_path, "Solution.java").keys() == {"Six.java"}
    assert helpers(tmp_path, "solution.cpp").keys() == {"solution.h"}
    assert helpers(tmp_path, "mistakes/x.cpp").keys() == {"solution.h"}


def test_the_nearer_helper_keeps_its_name(tmp_path):
    write(tmp_path, {"mistakes/x.py": "import _a", "mistakes/_a.py": "near\n", "_a.py": "far\n"})
    assert helpers(tmp_path, "mistakes/x.py") == {"_a.py": "near\n"}


def test_links_are_followed_but_not_round_a_loop(tmp_path):
    write(tmp_path, {"lab/solution.py": "import one, shared", "common/a.py": "", "1.py": ""})
    lab = tmp_path / "lab"
    (lab / "shared").symlink_to(tmp_path / "common")
    (lab / "one.py").symlink_to(tmp_path / "1.py")
    (lab / "broken.py").symlink_to(tmp_path / "nothing")
    (tmp_path / "common/again").symlink_to(tmp_path / "common")
    assert helpers(lab, "solution.py").keys() == {"one.py", "shared/a.py"}


def test_an_upload_is_read_as_a_file_is():
    assert read_upload("a.py", b"\xef\xbb\xbfx = 1\r\n").code.main == Source("a.py", "x = 1\n")
    assert read_upload("a.py", b"#" * (2 << 20)).code.problem.code == "file_too_large"
