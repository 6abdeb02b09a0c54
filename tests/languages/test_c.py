"""C, and what C++ shares with it: allowances, explanations and a bank's `compiler`.

`fixtures/programs/<verdict>.<note>__<anything>` adds two numbers. `full` is for full marks, and a
note with a line must name the one that is marked `// here`.
"""

import os
import shutil
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest

from judge.authoring.starter import starters
from judge.errors import UsageError
from judge.languages.model import Call, Code, RunMain, Signature, Source, Task, Unusable
from judge.languages.program import built
from judge.sandbox.model import Limits
from judge.values import parse_type
from tests.support import FIXTURES, ROOT, Judge, codes, write

LIMITS = Limits(cpu_seconds=2, memory_mb=128)
PROGRAMS = sorted((FIXTURES / "programs").glob("*__*"))
ADD = """\
format: 1
program: {}
limits: {cpu_seconds: 0.2}
cases: [{stdin: "2\\n3\\n", stdout: "5\\n", visible: true}]
"""
SHAPES = """\
format: 1
languages: [c]
types: {Point: {x: int, name: str}}
functions:
  total: {params: {xs: "list[int]"}, returns: int, keeps: [xs]}
  swap: {params: {a: int, b: float}, returns: None, changes: [a, b]}
  turned: {params: {m: "list[list[int]]"}, returns: "list[list[int]]"}
  split: {params: {s: str}, returns: "tuple[str, bool]"}
  first: {params: {ps: "list[Point]"}, returns: Point}
  push: {params: {head: "linked[int]"}, returns: None, changes: [head]}
  mirror: {params: {root: "tree[int]"}, returns: "tree[int]"}
cases:
  - {function: total, args: [[1, 2]], expected: 3, visible: true}
  - {function: swap, args: [1, 2.0], expected: {a: 2, b: 1.0}, visible: true}
  - {function: turned, args: [[[1, 2]]], expected: [[1], [2]], visible: true}
  - {function: split, args: [ab], expected: [b, true], visible: true}
  - {function: first, args: [[{x: 1, name: a}]], expected: {x: 1, name: a}, visible: true}
  - {function: push, args: [[1, 2]], expected: {head: [0, 1, 2]}, visible: true}
  - {function: mirror, args: [[1, 2, null, 3]], expected: [1, null, 2, null, 3], visible: true}
"""
SHAPES_SOLVED = """\
#include <stdlib.h>
typedef struct { char name[8]; long x; } Point;
typedef struct node { int val; struct node *next; } *List;
struct TreeNode { int val; struct TreeNode *left, *right; };
int total(int n, const int a[]) { return n ? a[0] + total(n - 1, a + 1) : 0; }
void swap(int *a, double *b) { int kept = *a; *a = *b; *b = kept; }
void turned(int m[][9], int rows, int cols, int out[][9], int *out_rows, int *out_cols) {
    for (int i = 0; i < rows * cols; i++) out[i % cols][i / cols] = m[i / cols][i % cols];
    *out_rows = cols, *out_cols = rows;
}
void split(char s[], char *rest, int *more) { strcpy(rest, s + 1); *more = 7; }
Point *first(Point ps[], int n) { return ps; }
void push(struct node **head) { List new = calloc(1, sizeof *new); new->next = *head; *head = new; }
struct TreeNode *mirror(struct TreeNode *t) {
    if (!t) return t;
    struct TreeNode *left = mirror(t->left);
    t->left = mirror(t->right), t->right = left;
    return t;
}
"""


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    banks = {
        "add": ADD,
        "strict": ADD + "compiler: {standard: [C89, c++11], warnings: forbid}\n",
        "tidy": ADD + "compiler: {leaks: forbid}\n",
        "shapes": SHAPES,
    }
    files = {f"testcases/{name}.yaml": text for name, text in banks.items()}
    with Judge(write(tmp_path_factory.mktemp("course"), files)) as judge:
        yield judge


def graded(judge, folder, name, text):
    return judge.grade(write(folder, {name: text}) / name, name.partition(".")[0])


def check_program(judge, path, folder):
    verdict, _, note = path.name.partition("__")[0].partition(".")
    text = path.read_text()
    result = graded(judge, folder, f"add{path.suffix}", text)
    assert result.cases[0].verdict == verdict.replace("full", "accepted"), result
    assert codes(result)[:1] == [note][: bool(note)], result.notes
    if "// here" in text:
        assert result.notes[0].params["source"].endswith("// here")


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_program(judge, path, tmp_path):
    check_program(judge, path, tmp_path)


def test_a_new_gcc_takes_old_code_and_new(judge, tmp_path, monkeypatch):
    folder = Path(os.environ.get("LABJUDGE_NEW_GCC", ROOT / ".venv/gcc")) / "bin"
    if not shutil.which("gcc", path=folder):
        pytest.skip("scripts/test-tools.sh installs gcc 14 or later")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    for path in PROGRAMS:
        if path.suffix == ".c" and any(w in path.name for w in ("_c89", "_c23", "own_", "turbo")):
            check_program(judge, path, tmp_path)
    check_program(judge, FIXTURES / "programs/wrong_answer.outside_block__malloc.c", tmp_path)
    assert graded(judge, tmp_path, "shapes.c", SHAPES_SOLVED).full_marks


@pytest.mark.parametrize("name", ["add.c", "add.cpp"])
def test_a_program_needs_no_library_of_the_sanitizer(judge, tmp_path, name):
    """Some compilers come without it, and loading it slows each run."""
    text = "#include <dlfcn.h>\n#include <stdio.h>\nint main() {\n"
    text += 'puts(dlopen("libubsan.so.1", RTLD_LAZY | RTLD_NOLOAD) ? "loaded" : "5"); }'
    assert graded(judge, tmp_path, name, text).full_marks


def test_a_stray_read_finds_the_same_on_every_run(judge):
    text = 'int main() { long a[1]; for (int i = 1; i < 9; i++) printf("%lx ", a[i]); }'
    seen = set()
    for name in ("a.c", "a much longer name.c"):
        task = Task((), LIMITS, runs_main=True)
        with built(Code("c", Source(name, text)), task, judge.sandbox) as program:
            seen |= {program.run([RunMain("")], LIMITS)[0].printed for _ in range(3)}
    assert len(seen) == 1
    assert len(seen.pop().split()) == 8


@pytest.mark.parametrize(
    ("name", "body", "problem"),
    [
        ("strict.c", 'puts("5");', None),
        ("strict.c", 'for (int i = 5; i < 6; i++) printf("%d", i);', "not_in_standard"),
        ("strict.c", 'int unused; puts("5");', "warning_forbidden"),
        ("strict.cpp", 'puts([](auto s) { return s; }("5"));', "not_in_standard"),
        ("tidy.c", 'char *s = realloc(malloc(1), 99); free(s); puts("5");', None),
        ("tidy.c", 'char *s = 0; size_t n; getline(&s, &n, stdin); puts("5"); free(s);', None),
        ("tidy.c", 'char *s = calloc(1, 1); puts("5");', "leak"),
        ("tidy.cpp", 'delete[] new int[2]; puts("5");', None),
        ("tidy.cpp", 'new int; puts("5");', "leak"),
    ],
)
def test_what_a_bank_demands(judge, tmp_path, name, body, problem):
    text = f"#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n{body}\nreturn 0;\n}}\n"
    (case,) = graded(judge, tmp_path, name, text).cases
    found = case.problem and (case.problem.code, case.problem.params["line"])
    assert found == (problem and (problem, 4))


@pytest.mark.parametrize(
    ("bank", "said"),
    [
        (ADD + "compiler: {standard: c1999}", "c99"),
        (ADD + "compiler: {standard: [c99, c11]}", "one standard"),
        (SHAPES + "compiler: {leaks: forbid}", "whole program"),
    ],
)
def test_a_demand_that_cannot_be_met_is_refused(tmp_path, bank, said):
    with pytest.raises(UsageError, match=said):
        Judge(write(tmp_path, {"testcases/lab.yaml": bank}))


def test_structs_nodes_and_changed_arguments(judge, tmp_path):
    result = graded(judge, tmp_path, "shapes.c", SHAPES_SOLVED)
    assert [(case.verdict, case.problem) for case in result.cases] == [("accepted", None)] * 7


def test_a_starter_compiles_and_suits_its_lab(judge, tmp_path):
    result = graded(judge, tmp_path, "shapes.c", starters(judge.labs["shapes"])["shapes.c"])
    assert {case.problem.code for case in result.cases} == {"not_written"}


def test_a_function_that_reads_past_its_argument_is_told(judge, tmp_path):
    text = SHAPES_SOLVED.replace("return n ? a[0] +", "return n ? a[1] +")
    notes = graded(judge, tmp_path, "shapes.c", text).notes
    assert [(note.code, note.params.get("line")) for note in notes] == [("outside_array", 5)]


@contextmanager
def calling(judge, text, functions):
    signatures = tuple(
        Signature(name, tuple((k, parse_type(v)) for k, v in params.items()), parse_type(returns))
        for name, (params, returns) in functions.items()
    )
    code = Code("c", Source("lab.c", textwrap.dedent(text)))
    with built(code, Task(signatures, LIMITS), judge.sandbox) as program:
        yield lambda name, args: program.run([Call(name, args)], LIMITS)[0]


ONE = {"xs": "list[int]", "k": "int"}, [[5, 6, 7], 2]
TWO = {"xs": "list[int]", "ys": "list[int]"}, [[1, 2], [3, 4, 5]]
GRID = {"grid": "list[list[int]]"}, [[[1, 2, 3], [4, 5, 6]]]
WORDS = {"words": "list[str]"}, [["ab", "ไทย"]]
HEADINGS = [
    (ONE, "int f(int a[], int n, int at) { return 10 * n + a[at]; }", 37),
    (ONE, "int f(const int *xs, int k, size_t size) { return 10 * size + xs[k]; }", 37),
    (ONE, "int f(int n, int a[static n], int x) { return 10 * n + a[x]; }", 37),
    (ONE, "int f(a, n, k) int a[], n; long k; { return 10 * n + a[k]; }", 37),
    (ONE, "int f(Row a, int x, int y) { return 10 * x + a[y]; }", 37),
    (ONE, "int f(int a[100], int k) { return a[k] + a[99]; }", 7),
    (ONE, "void f(int *a, int n, int k, int *answer) { *answer = a[k]; }", 7),
    (ONE, "int *f(int *a, int n, int k, int *returnSize) { *returnSize = k; return a; }", [5, 6]),
    (ONE, "int f(int a[], int n, int k, int out[]) { *out = a[k]; return 1; }", [7]),
    (ONE, "void f(int a[], int n, int k, int b[]) { while (n--) b[n] = k; }", [2, 2, 2]),
    (ONE, "struct ends f(int *a, int n, int k) { return (struct ends){*a, a[k]}; }", (5, 7)),
    (ONE, 'void f(int *a, int n, int k, char *out) { sprintf(out, "%d", a[k]); }', "7"),
    (TWO, "int f(int a[], int n, int b[], int m) { return 10 * n + m; }", 23),
    (TWO, "int f(int a[], int b[], int n, int m) { return 10 * n + m; }", 23),
    (GRID, "int f(int r, int c, int m[r][c]) { return 10 * c + m[r - 1][0]; }", 34),
    (GRID, "int f(int m[][50], int cols, int rows) { return 10 * cols + m[rows - 1][0]; }", 34),
    (GRID, "int f(int **g, int gSize, int *gColSize) { return 10 * gColSize[1] + *g[1]; }", 34),
    (WORDS, "const char *f(char *words[], int n) { return words[n - 1]; }", "ไทย"),
    (WORDS, "char f(int n, char words[][20]) { return words[0][1]; }", "b"),
]
RETURNS = {int: "int", list: "list[int]", tuple: "tuple[int, int]", str: "str"}


def test_an_array_comes_with_its_length_in_any_usual_form(judge):
    text = "#include <stdio.h>\ntypedef int Row[8];\nstruct ends { int low, high; };\n"
    functions = {}
    for number, ((params, _), definition, answer) in enumerate(HEADINGS):
        text += definition.replace("f(", f"f{number}(", 1) + "\n"
        functions[f"f{number}"] = params, RETURNS[type(answer)]
    with calling(judge, text, functions) as call:
        outcomes = [call(f"f{number}", each[0][1]) for number, each in enumerate(HEADINGS)]
        assert [each.problem or each.value for each in outcomes] == [each[2] for each in HEADINGS]
        assert call("f0", [[2**31], 0]).problem.code == "error_narrow_argument"
        assert call("f4", [[0] * 9, 0]).problem.code == "error_narrow_argument"


def test_a_type_that_c_cannot_say_is_named(judge):
    functions = {"f": ({"x": "list[tuple[int, list[int]]]"}, "int")}
    with pytest.raises(Unusable, match="beyond_c"), calling(judge, "int f() {}", functions):
        pass
