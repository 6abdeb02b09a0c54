"""Labs in which students write parts of a program, and the lab provides the rest."""

import re

import pytest

from judge.authoring.starter import starters
from judge.course.folder import Course
from judge.errors import UsageError
from judge.intake.students import Student
from judge.intake.submission import read_student
from tests.support import Judge, codes, labjudge, write

BANK = """\
format: 1
program: {}
hand_in: [part.py, Part.java, student.h]
provides: [main.py, Main.java, main.cpp, box.h]
cases:
  - {stdin: "6", visible: true}
  - {stdin: "3", visible: true}
  - {random: {n: 10..999}, layout: "{n}", inputs_each: 3, points: 0}
"""
MEMBER = "template <class T> T Box<T>::{}(T n) {{\n    return {};\n}}\n"
BOX = """\
template <class T> class Box {{
    T over(T a, T b) {{ return a / b; }}
public:
    T {}(T n);
}};
"""
COURSE = {
    "testcases/half.yaml": BANK,
    "reference/half/main.py": """\
        import part
        def over(a, b):
            return a // b
        print(part.half(int(input()), over))
        """,
    "reference/half/Main.java": """\
        public class Main {
            static int over(int a, int b) { return a / b; }
            public static void main(String[] args) {
                System.out.println(Part.half(new java.util.Scanner(System.in).nextInt()));
            }
        }
        """,
    "reference/half/main.cpp": """\
        #include <cstdio>
        #include "box.h"
        #include "student.h"
        int main() { int n; scanf("%d", &n); printf("%d", Box<int>().half(n)); }
        """,
    "reference/half/box.h": BOX.format("half"),
    "reference/half/solution.py": "def half(n, over):\n    return over(n, 2)\n",
    "reference/half/mistakes/third.py": "def half(n, over):\n    return over(n, 3)\n",
    "reference/half/mistakes/hints.yaml": "third: {hint: That is a third.}\n",
}
JAVA = """\
class Part {{ public static void main(String[] a) {{}}
    static int half(int n) {{ return {}; }}
}}
"""
PARTS = {
    "python": ("part.py", "def half(n, over):\n    return {}\n".format, "over"),
    "java": ("Part.java", JAVA.format, "Main.over"),
    "cpp": ("student.h", lambda value: MEMBER.format("half", value), "over"),
}


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(write(tmp_path_factory.mktemp("course"), COURSE)) as made:
        yield made


@pytest.mark.parametrize("language", PARTS)
def test_a_students_copy_of_a_provided_file_is_never_used(judge, tmp_path, language):
    name, text, over = PARTS[language]
    copies = {"main.py": "print(0)", "Main.java": "class Main {}", "box.h": "#error mine"}
    result = judge.grade(write(tmp_path, {name: text(f"{over}(n, 2)"), **copies}))
    assert (result.score, result.file, result.language) == (2, name, language)
    assert codes(result) == ["provided_changed"]


@pytest.mark.parametrize("language", PARTS)
def test_an_error_in_provided_code_is_placed_at_the_students_call(judge, tmp_path, language):
    name, text, over = PARTS[language]
    problem = judge.grade(write(tmp_path, {name: text(f"{over}(n, n - n)")})).cases[0].problem
    assert (problem.params["file"], problem.params["line"]) == (name, 2)


def test_a_lone_header_of_any_name_gets_a_hint(judge, tmp_path):
    result = judge.grade(write(tmp_path, {"0042.h": MEMBER.format("half", "n / 3")}))
    assert (result.score, result.diagnosis.mistake) == (1, "third")


@pytest.mark.parametrize(
    ("text", "code"),
    [("", "missing_function"), (MEMBER.format("half", "n") + "int main() {}", "second_main")],
)
def test_a_part_that_does_not_fit_is_told_why(judge, tmp_path, text, code):
    result = judge.grade(write(tmp_path, {"student.h": f"// Mine.\n{text}"}))
    assert result.cases[0].problem.code == code


def sorted_out(folder, course, files):
    labs = Course(write(folder / "course", course)).read_banks([])
    found, ungraded = read_student(Student("s", (write(folder / "s", files),)), labs, [])
    return {lab: each.file for lab, each in found.items()}, [u.reason.code for u in ungraded]


TWO_LABS = COURSE | {
    "testcases/next.yaml": BANK.replace("main.py, Main.java, main.cpp, ", ""),
    "reference/next/box.h": BOX.format("after"),
}
HALF, AFTER = MEMBER.format("half", "n"), MEMBER.format("after", "n")


@pytest.mark.parametrize(
    ("files", "placed", "reasons"),
    [
        ({"a/student.h": AFTER, "b/student.h": HALF}, {"next": "a", "half": "b"}, []),
        ({"next/student.h": HALF}, {"next": "next"}, []),
        ({"a/Student (1).h": HALF, "a/main.cpp": "int main() {}"}, {"half": "a"}, []),
        ({"a/student.h": "// Nothing yet."}, {}, ["no_lab"]),
        ({"half/main.cpp": "int main() {}"}, {}, ["provided_file"]),
    ],
)
def test_labs_that_ask_for_one_name_tell_their_parts_apart(tmp_path, files, placed, reasons):
    found, why = sorted_out(tmp_path, TWO_LABS, files)
    assert ({lab: file.split("/")[-2] for lab, file in found.items()}, why) == (placed, reasons)


@pytest.mark.parametrize(
    ("beside", "taken"),
    [("int main() {}", "mine.h"), ('#include "mine.h"\nint main() { one(); }', "one.cpp")],
)
def test_a_header_answers_unless_other_code_uses_it(tmp_path, beside, taken):
    course = {
        "testcases/one.yaml": "format: 1\nfunctions: {one: {params: {}, returns: int}}\n"
        "provides: [given.h, given.py]\ncases: [{args: [], expected: 1}]\n",
        "reference/one/given.h": "",
        "reference/one/given.py": "",
    }
    files = {"mine.h": "int one() { return 1; }", "one.cpp": beside}
    assert sorted_out(tmp_path, course, files)[0]["one"].endswith(taken)
    assert Course(tmp_path / "course").read_banks([])[0].languages == ("python", "cpp")


SEVERAL = {
    "testcases/area.yaml": """\
        format: 1
        functions:
          area: {params: {n: int}, returns: int}
        hand_in: [width.py, height.py]
        provides: [shape.py]
        rules: {forbid: [loops]}
        cases:
          - {random: {n: 1..90}, count: 3, inputs_each: 3}
        """,
    "reference/area/shape.py": """\
        import width, height
        def area(n):
            return sum(width.of(n) for _ in range(height.of(n)))
        """,
    "reference/area/width.py": "def of(n):\n    return n + 1\n",
    "reference/area/height.py": "def of(n):\n    return 2 * n\n",
    "reference/area/mistakes/flat.height.py": "def of(n):\n    return 1\n",
    "reference/area/mistakes/hints.yaml": "flat: {hint: It is flat.}\n",
    "reference/area/starter.height.py": "def of(n): ...\n",
}


def test_several_parts_from_verify_to_a_check_in_the_handout(tmp_path):
    course = write(tmp_path / "course", SEVERAL)
    assert labjudge("verify", "--seeds", 2, cwd=course).returncode == 0
    assert labjudge("handout", tmp_path / "given", cwd=course).returncode == 0
    folder = tmp_path / "given/area"
    assert {file.name: file.read_text()[:11] for file in folder.iterdir()} == {
        "width.py": "# Write her",
        "height.py": "def of(n): ",
        "shape.py": "import widt",
    }
    write(folder, {"width.py": "of = lambda n: n + 1\n", "height.py": "of = lambda n: 1\n"})
    assert "It is flat." in labjudge("check", "height.py", cwd=folder).stdout
    (folder / "height.py").unlink()
    assert "also needs height.py" in labjudge("check", "width.py", cwd=folder).stdout
    assert "the lab provides this file" in labjudge("check", "shape.py", cwd=folder).stderr


def test_a_package_cannot_hide_a_provided_module(tmp_path):
    files = {
        "testcases/add.yaml": "format: 1\nfunctions: {add: {params: {n: int}, returns: int}}\n"
        "provides: step.py\ncases: [{args: [1], expected: 3}]\n",
        "reference/add/step.py": "STEP = 2\n",
        "s/add.py": "import step\ndef add(n):\n    return n + step.STEP\n",
        "s/step/__init__.py": "STEP = 0\n",
    }
    with Judge(write(tmp_path, files)) as judge:
        assert starters(judge.labs["add"]).keys() == {"add.py"}
        assert judge.grade(tmp_path / "s").full_marks


@pytest.mark.parametrize(
    ("line", "written", "cure"),
    [
        (3, "hand_in: [src/part.py]", "without a folder"),
        (3, "hand_in: [notes.txt]", "a file of code"),
        (3, "hand_in: []", "at least one"),
        (3, "hand_in: [part.py]\nlanguages: [java]", "No file here is in Java"),
        (4, "provides: [mian.cpp]", "correct the name"),
        (4, "provides: ['*.py']", "would let students read solution.py"),
        (4, "provides: [mistakes]", "would let students read mistakes/"),
        (4, "provides: [student.h]", "Take it out of `provides`"),
        (4, "provides: [table.csv]", "under `data`"),
        (4, "provides: [../half/main.py]", "without `..`"),
    ],
)
def test_a_misuse_gets_its_line_and_cure(tmp_path, line, written, cure):
    lines = BANK.splitlines()
    lines[line - 1] = written
    more = {"reference/half/student.h": "", "reference/half/table.csv": ""}
    write(tmp_path, COURSE | more | {"testcases/half.yaml": "\n".join(lines)})
    with pytest.raises(UsageError, match=rf"half.yaml:{line}\b") as refusal:
        Course(tmp_path).labs()
    assert cure in str(refusal.value)


def test_cpp_function_templates_get_the_banks_types(tmp_path):
    files = {
        "testcases/t.yaml": """\
            format: 1
            functions:
              last: {params: {xs: "list[str]"}, returns: str}
              at: {params: {k: int, d: "dict[int, float]"}, returns: float}
              add: {params: {xs: "list[int]", n: int}, returns: int}
              size: {params: {xs: "list[int]"}, returns: int}
              same: {params: {n: int}, returns: int}
            cases:
              - {function: last, args: [[a, b]], expected: b}
              - {function: at, args: [1, {1: 0.5}], expected: 0.5}
              - {function: add, args: [[5000000000, 1], 2], expected: 5000000001}
              - {function: size, args: [[1, 2]], expected: 2}
              - {function: same, args: [3], expected: 3}
            """,
        "t.cpp": """\
            #include <map>
            #include <string>
            #include <vector>
            template <class T> T last(std::vector<T> xs) { return xs.back(); }
            template <class V, class K> V at(int k, std::map<K, V>& d) { return d[k]; }
            template <class T> T add(T xs[], int n) { return xs[0] + xs[n - 1]; }
            template <class C> int size(const C& xs) { return xs.size(); }
            class Mine { int same(int n); };
            int Mine::same(int n) { return n; }
            """,
    }
    with Judge(write(tmp_path, files)) as judge:
        assert [case.problem for case in judge.grade(tmp_path / "t.cpp").cases] == [None] * 5


GUARDED = "#pragma once\nint helper();\n"


@pytest.mark.parametrize(
    ("part", "provided", "included"),
    [
        ("part.h", {"a.h": "int helper();"}, ["a.h"]),
        ("part.c", {"a.h": "int helper();", "main.c": '#include "a.h"'}, ["a.h"]),
        ("", {"a.h": '#include "b.h"', "b.h": "int helper();"}, ["a.h"]),
        ("part.h", {"a.h": GUARDED, "main.cpp": '#include "a.h"\n#include "part.h"'}, ["a.h"]),
        ("part.h", {"a.h": "struct A {};", "main.cpp": '#include "a.h"\n#include "part.h"'}, []),
        ("part.h", {"a.h": 'struct A {\n#include "part.h"\n};', "b.h": GUARDED}, []),
        ("", {"a.h": "int f(int);"}, []),
    ],
)
def test_a_starter_includes_the_provided_headers_that_it_can(tmp_path, part, provided, included):
    bank = "format: 1\nfunctions: {f: {params: {n: int}, returns: int}}\ncases: [{args: [1]}]\n"
    bank += f"provides: {[*provided]}\n" + f"hand_in: {part}\n" * bool(part)
    files = {f"reference/f/{name}": text for name, text in provided.items()}
    write(tmp_path, files | {"testcases/f.yaml": bank, "reference/f/solution.cpp": ""})
    (text,) = starters(Course(tmp_path).labs()[0]).values()
    assert re.findall('#include "(.*)"', text) == included
