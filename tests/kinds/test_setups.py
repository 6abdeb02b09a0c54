"""Arguments, files, exit statuses, random numbers, many runs, and interactors."""

import pytest

from judge.course.folder import Course
from judge.errors import UsageError
from judge.reports.terminal import Colours, report
from judge.results import decode, encode
from tests.support import Judge, labjudge, verdicts, write

TOTAL = """\
import os, sys
if not os.path.exists(sys.argv[1]):
    sys.exit(2)
open(sys.argv[2], "w").write(str(sum(map(int, open(sys.argv[1])))))
"""
INTERACTOR = """\
import sys
secret = int(open(sys.argv[1]).read())
for _ in range(7):
    guess = int(input())
    print("right" if guess == secret else "higher" if guess < secret else "lower")
    if guess == secret:
        sys.exit(0)
sys.exit("Too many guesses.")
"""
GUESS = """\
low, high = 1, 100
while True:
    middle = (low + high) // 2
    print(middle)
    reply = input()
    if reply == "right":
        break
    low, high = (middle + 1, high) if reply == "higher" else (low, middle - 1)
"""
COURSE = {
    "testcases/sums.yaml": r"""
        format: 1
        program: {}
        cases:
          - {argv: [in.txt, out.txt], given: {in.txt: "3\n1"}, writes: {out.txt: 4}, visible: yes}
          - {argv: [none.txt, out.txt], writes: [out.txt], status: 2, visible: true}
          - random: {xs: {length: 1..6, of: 1..9}}
            argv: [data/a b.txt, sum.txt]
            given: {data/a b.txt: "{xs:lines}\n"}
            writes: [sum.txt]
            inputs_each: 3
        """,
    "reference/sums/solution.py": TOTAL,
    "reference/sums/mistakes/largest.py": TOTAL.replace("sum(", "max("),
    "reference/sums/mistakes/hints.yaml": "largest: {hint: That is the largest.}",
    "testcases/count.yaml": r"""
        format: 1
        functions:
          count: {params: {file: str}, returns: int}
        cases:
          - {args: [a.txt], given: {a.txt: "x y"}, writes: {n.txt: "2"}, expected: 2}
          - random: {file: {one_of: [a.txt]}, words: {length: 3..9, of: {letters: ab}}}
            given: {a.txt: "{words}"}
            inputs_each: 4
        """,
    "reference/count/solution.py": """\
        def count(file):
            n = len(open(file).read().split())
            open("n.txt", "w").write(str(n))
            return n
        """,
    "testcases/dice.yaml": """\
        format: 1
        program: {}
        cases:
          - {draws: {range: 1..6, numbers: [6, 1]}, stdout: 6 1}
          - {random: {rolls: {length: 2, of: 1..6}}, draws: {range: 1..6, numbers: ["{rolls}"]}}
        """,
    "reference/dice/solution.py": "from random import *\nprint(randint(1, 6), randint(1, 6))",
    "testcases/coin.yaml": "format: 1\nprogram: {checker: fair}\ncases: [{runs: 20}]",
    "reference/coin/solution.py": 'import random\nprint(random.choice("HT"))',
    "reference/coin/checker.py": """\
        from judge.lab import Fault
        def fair(case):
            if {run.strip() for run in case.runs} != {"H", "T"}:
                return Fault("Both sides must come up.")
        """,
    "testcases/guess.yaml": """\
        format: 1
        program: {interactor: host.py}
        compare: {prompts: ignore}
        rules: {}
        limits: {cpu_seconds: 0.3}
        share: [host.py]
        cases:
          - {stdin: "25", visible: true}
          - {random: {secret: 1..100}, inputs_each: 2}
        """,
    "reference/guess/host.py": INTERACTOR,
    "reference/guess/solution.py": GUESS,
}
JAVA = """\
import java.nio.file.*;
import java.util.*;
class Main {{ public static void main(String[] a) throws Exception {{ {} }} }}
"""
CPP = "#include <cstdio>\n#include <cstdlib>\n#include <ctime>\nint main(int, char** a) {{ {} }}"
RIGHT = {
    "sums.py": TOTAL.replace('open(sys.argv[2], "w")', 'f = open(sys.argv[2], "w"); f'),
    "sums.cpp": CPP.format(
        'FILE* f = fopen(a[1], "r"); if (!f) return 2; int n, s = 0;'
        'while (fscanf(f, "%d", &n) > 0) s += n; fprintf(fopen(a[2], "w"), "%d\\r\\n", s);'
    ),
    "sums.java": JAVA.format(
        "if (!Files.exists(Path.of(a[0]))) System.exit(2); int s = 0;"
        "for (String line : Files.readAllLines(Path.of(a[0]))) s += Integer.parseInt(line);"
        "Files.writeString(Path.of(a[1]), String.valueOf(s));"
    ),
    "sums.js": 'const fs = require("fs"), [from, to] = process.argv.slice(2);\n'
    "if (!fs.existsSync(from)) process.exit(2);\n"
    'fs.writeFileSync(to, "" + fs.readFileSync(from, "utf8")'
    '.split("\\n").reduce((s, n) => s + +n, 0));',
    "count.cpp": "#include <fstream>\n#include <string>\nint count(std::string file) {\n"
    "std::ifstream in(file); int n = 0; while (in >> file) n++;"
    'std::ofstream("n.txt") << n; return n; }',
    "dice.py": "import random\nprint(random.choice(range(1, 7)), int(random.random() * 6) + 1)",
    "dice.cpp": CPP.format('srand(time(0)); for (int i = 2; i--;) printf("%d ", rand() % 6 + 1);'),
    "dice.java": JAVA.format(
        'System.out.println(new Random().nextInt(6) + 1 + " " + (int) (Math.random() * 6 + 1));'
    ),
    "coin.py": 'import random\nprint("H" if random.random() < 0.5 else "T")',
    "coin.cpp": CPP.format('srand(time(0)); puts(rand() % 2 ? "H" : "T");'),
    "guess.py": GUESS.replace("input()", 'input("Is it? ")') + 'input("Press Enter")',
    "guess.cpp": CPP.format(
        "int low = 1, high = 100; char r[9] = \"\"; while (*r != 'r') { int m = (low + high) / 2;"
        'printf("%d\\n", m); scanf("%s", r); if (*r == \'h\') low = m + 1; else high = m - 1; }'
    ),
    "guess.java": JAVA.format(
        "Scanner in = new Scanner(System.in); int low = 1, high = 100; while (true) {"
        "int m = (low + high) / 2; System.out.println(m); String r = in.next();"
        'if (r.equals("right")) break; if (r.equals("higher")) low = m + 1; else high = m - 1; }'
    ),
}
_VIA = TOTAL.replace('open(sys.argv[2], "w").write(', 'with open("t", "w") as f: f.write(')
_CPP_VIA = RIGHT["sums.cpp"].replace('fprintf(fopen(a[2], "w")', 'fprintf(f = fopen("t", "w")')
_JAVA_VIA = RIGHT["sums.java"].replace("Path.of(a[1])", 'Path.of("t")')
USUAL_WAYS = {
    "copy": ("sums.py", _VIA + 'import shutil; shutil.copy("t", sys.argv[2])'),
    "copy2": ("sums.py", _VIA + 'import shutil; shutil.copy2("t", sys.argv[2])'),
    "touch": ("sums.py", TOTAL + "import pathlib; pathlib.Path(sys.argv[2]).touch()"),
    "beside the code": (
        "sums.py",
        "import os, sys\nsys.argv = [f'{os.path.dirname(__file__)}/{a}' for a in sys.argv]\n"
        + TOTAL,
    ),
    "sqlite": (
        "sums.py",
        TOTAL + 'import sqlite3; sqlite3.connect("a.db").executescript("create table t(n);")',
    ),
    "filesystem": (
        "sums.cpp",
        "#include <filesystem>\n"
        + _CPP_VIA.removesuffix("}")
        + 'fclose(f); std::filesystem::copy_file("t", a[2]); }',
    ),
    "temporary file": (
        "sums.java",
        _JAVA_VIA.removesuffix("} }\n") + 'Files.createTempFile("a", "b"); UUID.randomUUID();'
        'Files.copy(Path.of("t"), Path.of(a[1]), StandardCopyOption.COPY_ATTRIBUTES); } }',
    ),
    "copyFile": ("sums.js", RIGHT["sums.js"] + 'fs.copyFileSync(to, "t"); fs.renameSync("t", to);'),
}
WRONG = [
    ("sums", TOTAL.replace("sum(", "max("), 0, "file_differs"),
    ("sums", TOTAL.replace("sys.argv[2]", '"other.txt"'), 0, "file_missing"),
    ("sums", TOTAL.replace("exit(2)", "exit(0)"), 1, "status_differs"),
    ("sums", TOTAL.replace("sys.exit(2)", "pass"), 1, "error_other"),
    ("sums", 'open("out.txt", "w")\n' + TOTAL, 1, "file_unwanted"),
    ("count", "def count(file):\n    return 2", 0, "file_missing"),
    ("count", 'def count(file):\n    open("n.txt", "w").write("2")\n    return 2', 1, "differs"),
    ("dice", "print(1, 6)", 0, "output_differs"),
    ("coin", 'print("H")', 0, "checker"),
    ("guess", "for n in range(1, 101):\n    print(n)\n    input()", 0, "interactor_says"),
    ("guess", GUESS.replace("break", "pass"), 0, "error_input"),
    ("guess", "print(50)", 0, "interaction_cut_short"),
    ("guess", 'print("fifty")\ninput()', 0, "not_understood"),
    ("guess", "input()", 0, "interaction_stuck"),
    ("guess", "print(50)\ninput()\n[][0]", 0, "error_index"),
    ("guess", "print(50)\ninput()\nwhile True: pass", 0, "cpu_limit"),
    ("guess", 'print(open("input.txt").read())\ninput()', 0, "error_other"),
]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Judge(write(tmp_path_factory.mktemp("course"), COURSE)) as made:
        yield made


def grade(judge, folder, name, text, **others):
    return judge.grade(write(folder, {name: text, **others}), name.partition(".")[0])


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_passes(judge, tmp_path, name):
    result = grade(judge, tmp_path, name, RIGHT[name])
    assert result.full_marks, "\n".join(report(result, Colours()))


@pytest.mark.parametrize("way", USUAL_WAYS)
def test_a_file_may_be_written_in_any_usual_way(judge, tmp_path, way):
    result = grade(judge, tmp_path, *USUAL_WAYS[way])
    assert result.full_marks, "\n".join(report(result, Colours()))


@pytest.mark.parametrize("source", ["given: {log.txt: a}", "data"])
def test_a_file_beside_the_code_can_be_added_to_for_one_input(tmp_path, source):
    case = f"{{stdin: b, stdout: a, writes: {{log.txt: ab}}, {source * (source != 'data')}}}"
    bank = f"format: 1\nprogram: {{}}\ncases: [{case}, {case}]\n"
    bank += "data: [log.txt]" * (source == "data")
    text = "import pathlib\nlog = pathlib.Path(__file__).with_name('log.txt')\n"
    text += "print(log.read_text())\nlog.open('a').write(input())"
    course = write(tmp_path / "course", {"testcases/log.yaml": bank, "reference/log/log.txt": b"a"})
    with Judge(course) as judge:
        assert verdicts(grade(judge, tmp_path / "own", "log.py", text)) == ["accepted"] * 2
    assert (course / "reference/log/log.txt").read_text() == "a"


@pytest.mark.parametrize(("lab", "text", "case", "problem"), WRONG, ids=[each[3] for each in WRONG])
def test_a_wrong_program_is_told_why(judge, tmp_path, lab, text, case, problem):
    result = grade(judge, tmp_path, f"{lab}.py", text)
    assert result.cases[case].problem.code == problem
    assert decode(encode(result)) == result


def test_a_file_lab_has_a_hint_and_a_smallest_failure(judge, tmp_path):
    result = grade(judge, tmp_path, "sums.py", TOTAL.replace("sum(", "max("))
    assert result.diagnosis.mistake == "largest"
    (numbers,) = result.counterexample.run.given.values()
    assert len(numbers.split()) == 2
    text = "\n".join(report(result, Colours()))
    assert all(label in text for label in ("Arguments: ", "The file ", "Expected ", "Your "))


def test_another_wrong_file_does_not_get_that_hint(judge, tmp_path):
    assert grade(judge, tmp_path, "sums.py", TOTAL.replace("sum(", "min(")).diagnosis is None


def test_fixed_random_numbers_need_a_language_with_a_harness(judge, tmp_path):
    result = grade(judge, tmp_path, "dice.js", "console.log(6, 1)")
    assert result.cases[0].problem.code == "wrong_language"


def test_a_students_copy_of_a_file_to_write_earns_nothing(judge, tmp_path):
    result = grade(judge, tmp_path, "sums.py", '"out.txt"', **{"out.txt": "4"})
    assert result.cases[0].problem.code == "file_missing"


def test_an_interaction_is_shown_in_order(judge, tmp_path):
    result = grade(judge, tmp_path, "guess.py", "print(50)\ninput()\nprint(7)\ninput()")
    assert "50\n    «lower»\n    7\n    «higher»" in "\n".join(report(result, Colours()))


def test_a_broken_interactor_is_no_zero(tmp_path):
    broken = COURSE | {"reference/guess/host.py": "1 / 0"}
    with Judge(write(tmp_path / "course", broken)) as judge:
        assert verdicts(grade(judge, tmp_path / "s", "guess.py", GUESS)) == ["judge_error"] * 2


def test_a_handout_checks_files_and_interactions(judge, tmp_path):
    labs = ("--lab", "sums", "--lab", "guess")
    made = labjudge("handout", tmp_path / "h", *labs, cwd=judge.course.root)
    assert made.returncode == 0, made.stderr
    write(tmp_path / "h", {"sums.py": TOTAL.replace("sum(", "max("), "guess.py": GUESS})
    assert "That is the largest." in labjudge("check", "sums.py", cwd=tmp_path / "h").stdout
    assert labjudge("check", "guess.py", cwd=tmp_path / "h").returncode == 0


@pytest.mark.parametrize(
    ("case", "cure"),
    [
        ("{given: {../a.txt: x}}", "cannot be a file of a case"),
        ("{given: {main.py: x}}", "cannot be a file of a case"),
        ("{given: [a.txt]}", "each file's name and its text"),
        ("{argv: a b}", "list"),
        ("{status: error}", "or `reference`"),
        ("{runs: 5}", "Only a checker"),
        ("{draws: {range: 6, numbers: [1]}}", "such as 1..6"),
        ("{draws: {range: 1..6, numbers: [7]}}", "6"),
        ('{random: {x: 0.0..1.0}, draws: {range: 1..6, numbers: ["{x}"]}}', "Name a whole number"),
        ('{random: {n: 1..9}, argv: ["{m}"]}', "n"),
        ("{random: {n: 1..9}, writes: {a.txt: x}}", "only the names: [a.txt]"),
        ("{stdout: x, writes: [a.txt]}", "Nothing gives this case's answer"),
    ],
)
def test_a_misused_key_gets_its_line_and_cure(tmp_path, case, cure):
    write(tmp_path, {"testcases/a.yaml": f"format: 1\nprogram: {{}}\ncases:\n  - {case}\n"})
    with pytest.raises(UsageError) as refused:
        Course(tmp_path).labs()
    assert cure in str(refused.value).partition("a.yaml:4:")[2]
