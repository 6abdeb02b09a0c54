import math
import os
import shutil
import textwrap
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.languages.cpp import compiler
from judge.languages.cpp.language import LANGUAGE
from judge.languages.model import Call, Code, RunMain, Signature, Source, Task, Unusable
from judge.languages.program import built
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import Limits
from judge.values import MAIN, Opaque, parse_type
from tests.support import ROOT, verdicts, write

LIMITS = Limits(cpu_seconds=2, memory_mb=128)
EXAMPLES = ROOT / "examples" / "submissions"


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox("landlock") as sandbox:
        yield sandbox


@contextmanager
def calling(sandbox, text, functions, helpers=None, **options):
    """`functions` gives the type of each one's only parameter. Yields `call(name, argument)`."""
    types = {name: parse_type(kind) for name, kind in functions.items()}
    signatures = tuple(Signature(name, (("x", kind),), kind) for name, kind in types.items())
    sources = tuple(Source(*each) for each in (helpers or {}).items())
    code = Code("cpp", Source("งาน 7.cpp", textwrap.dedent(text)), sources)
    with built(code, Task(signatures, LIMITS, **options), sandbox) as program:

        def call(name, argument):
            step = RunMain(argument) if program.task.runs_main else Call(name, [argument])
            return program.run([step], LIMITS)[0]

        yield call


def refusal(sandbox, text, helpers=None, **options):
    with (
        pytest.raises(Unusable) as caught,
        calling(sandbox, text, {"f": "int"}, helpers, **options),
    ):
        pass
    assert caught.value.outcome.failure == "compile_error"
    return caught.value.problem


def place(outcome):
    return outcome.problem.code, outcome.problem.params.get("line")


ECHOES = {
    "bool": ("bool", [True, False]),
    "int": ("int", [-(2**31), 0, 2**31 - 1]),
    "long long": ("int", [-(2**63), 2**63 - 1]),
    "uint64_t": ("int", [2**64 - 1]),
    "__int128": ("int", [-(2**63) - 1, 2**64 - 1]),
    "double": ("float", [0.1, -3.0, 5e-324, 1e300, -math.inf]),
    "char": ("str", ["A", " "]),
    "const char*": ("str", ["", "a b"]),
    "string_view": ("str", ["a b"]),
    "const string&": ("str", ["", 'ก "\\\n\0 😀']),
    "vector<bool>": ("list[bool]", [[], [True, False]]),
    "vector<char>&&": ("list[str]", [["a", "b"]]),
    "deque<list<short>>": ("list[list[int]]", [[[], [1, -2]]]),
    "array<int, 2>": ("list[int]", [[1, 2]]),
    "pair<string, double>": ("tuple[str, float]", [("a", 1.5)]),
    "tuple<int, vector<int>>": ("tuple[list[int], int]", []),
    "tuple<vector<int>, int>": ("tuple[list[int], int]", [([1, 2], 3)]),
    "Point": ("tuple[int, int]", [(1, 2)]),
    "unordered_map<int, int>": ("dict[int, int]", [{}, {1: 2, 3: 4}]),
    "map<string, vector<pair<int, char>>>&": (
        "dict[str, list[tuple[int, str]]]",
        [{"a": [(1, "x")], "": []}],
    ),
}
NAMES = {declared: f"echo{number}" for number, declared in enumerate(ECHOES)}


@pytest.fixture(scope="module")
def echo(sandbox):
    text = "struct Point { int x, y; };\n"
    text += "".join(
        f"auto {name}({declared} x) {{ return x; }}\n" for declared, name in NAMES.items()
    )
    functions = {NAMES[declared]: kind for declared, (kind, _) in ECHOES.items()}
    with calling(sandbox, text, functions, common_names=True) as call:
        yield lambda declared, value: call(NAMES[declared], value)


def test_every_declared_type_comes_back_as_it_went(echo):
    for declared, (_, values) in ECHOES.items():
        for value in values:
            outcome = echo(declared, value)
            assert (outcome.value, type(outcome.value)) == (value, type(value)), outcome
    assert math.isnan(echo("double", math.nan).value)


@given(st.text(), st.floats(allow_nan=False), st.integers(-(2**63), 2**63 - 1))
def test_any_text_and_number_is_exact(echo, text, real, whole):
    assert echo("pair<string, double>", (text, real)).value == (text, real)
    assert echo("long long", whole).value == whole


@pytest.mark.parametrize(
    ("declared", "value", "code"),
    [
        ("int", 2**31, "error_narrow_argument"),
        ("int", -(2**31) - 1, "error_narrow_argument"),
        ("uint64_t", -1, "error_narrow_argument"),
        ("uint64_t", 2**64, "error_narrow_argument"),
        ("char", "AB", "error_narrow_argument"),
        ("array<int, 2>", [1, 2, 3], "error_narrow_argument"),
        ("tuple<int, vector<int>>", ([1], 2), "error_signature"),
    ],
)
def test_an_argument_that_does_not_fit(echo, declared, value, code):
    assert place(echo(declared, value)) == (code, None)


def test_what_came_back_is_reported_as_it_is(sandbox):
    text = """\
        class Board { int cells; };
        Board object(int) { return {}; }
        set<int> some(int) { return {1, 2}; }
        optional<int> nothing(int) { return {}; }
        string bytes(int) { return "a\\xe0\\xb8"; }
        __int128 wide(int) { return -((__int128)1 << 100); }
        vector<int> many(int) { return vector<int>(600000); }
        """
    names = dict.fromkeys(["object", "some", "nothing", "bytes", "wide", "many"], "int")
    with calling(sandbox, text, names, common_names=True) as call:
        values = [call(name, 0).value for name in names]
        assert values[:-1] == [Opaque("Board"), {1, 2}, None, "a\ufffd\ufffd", -(2**100)]
        assert call("many", 0).problem.code == "error_too_large"


def test_a_function_that_cannot_be_called_costs_only_its_own_cases(sandbox):
    text = """\
        struct Fixed { const int x, y; };
        int good(int n) { return n; }
        int two(int a, int b) { return a; }
        int odd(Fixed fixed) { return 0; }
        class Solution { int hidden(int n) { return n; } };
        #if 0
        int absent(int n) { return n; }
        #endif
        """
    names = dict.fromkeys(["two", "odd", "absent", "hidden", "good"], "int")
    with calling(sandbox, text, names) as call:
        codes = [call(name, 1).problem.code for name in [*names][:-2]]
        assert codes == [*["error_signature"] * 2, "missing_function"]
        assert call("good", 1).value == call("hidden", 1).value == 1


STATE = {
    "variables": """\
        int global;
        template <class T> struct Shared { static inline int count; };
        inline int& local() { static int count; return count; }
        int f(int) { return global++ + Shared<int>::count++ + local()++; }
        """,
    "streams": "int f(int) { cout << 16 << hex; return cout.precision(2) - 6; }",
    "thread_local": "thread_local string s; int f(int) { return (s += 'x').size() - 1; }",
    "environment": 'int f(int) { bool set = getenv("X"); setenv("X", "", 1); return set; }',
    "leak": "int f(int) { memset(new char[50 << 20], 1, 50 << 20); return 0; }",
    "thread": """\
        #include <pthread.h>
        #include <unistd.h>
        void* later(void*) { usleep(100000); puts("late"); fflush(stdout); return nullptr; }
        int f(int n) {
            pthread_t thread;
            return n ? usleep(200000) : pthread_create(&thread, nullptr, later, nullptr);
        }
        """,
}


@pytest.mark.parametrize("kind", STATE)
def test_nothing_passes_from_one_input_to_the_next(sandbox, kind):
    with calling(sandbox, STATE[kind], {"f": "int"}, common_names=True) as call:
        outcomes = [call("f", n) for n in range(3)]
    assert [each.value for each in outcomes] == [0, 0, 0], outcomes
    assert outcomes[1].printed == outcomes[2].printed == (b"16" if kind == "streams" else b"")


def test_plain_code_keeps_its_process_and_prints_nothing_by_loading(sandbox):
    text = """\
        #include <unistd.h>
        struct Loud { Loud() { cout << "made"; } ~Loud() { printf("gone"); } } loud;
        int f(int n) { cout << to_string(n) + "!"; return getpid(); }
        """
    with calling(sandbox, text, {"f": "int"}, common_names=True) as call:
        first, second = call("f", 1), call("f", 2)
    assert (first.printed, second.printed) == (b"1!", b"2!")
    assert first.value == second.value


@pytest.mark.parametrize("confined", [True, False])
def test_a_crash_names_its_line(confined):
    text = """\
        #include <vector>
        #include "util/pick.h"
        int in_vector(int n) { return std::vector<int>(2)[n]; }
        int at(int n) { return std::vector<int>(2).at(n); }
        int in_header(int n) { return pick(n); }
        int deep(int n) { char frame[500] = {}; return n ? deep(n - 1) + 1 : frame[0]; }
        int wild(int n) { return *(int*)(4096L * n); }
        int spin(int n) { for (int i = 0; i < 9; i += n) {} return 0; }
        """
    helpers = {"util/pick.h": "int pick(int n) {\n  int a[2] = {};\n  return a[n];\n}\n"}
    names = dict.fromkeys(["in_vector", "at", "in_header", "deep", "wild", "spin"], "int")
    with (
        open_sandbox("landlock" if confined else None) as sandbox,
        calling(sandbox, text, names, helpers) as call,
    ):
        assert call("in_vector", 2).problem.params["file"] == "งาน 7.cpp"
        assert place(call("in_vector", 2)) == ("error_index", 3)
        assert place(call("at", 2)) == ("error_index", 4)
        assert call("in_header", 2).problem.params["source"] == "return a[n];"
        assert call("deep", 10_000).value == 10_000
        assert place(call("deep", 200_000)) == ("error_recursion", 6)
        assert place(call("wild", 2)) == ("crashed", 7)
        assert call("spin", 0).failure == "time_limit"


def test_the_precompiled_containers_check_their_indexes_too(sandbox):
    text = """\
        int in_string(int n) { return string("ab")[n]; }
        int in_vector(int n) { return vector<int>(2)[n]; }
        """
    names = dict.fromkeys(["in_string", "in_vector"], "int")
    with calling(sandbox, text, names, common_names=True) as call:
        assert [place(call(name, 5)) for name in names] == [("error_index", 1), ("error_index", 2)]


def test_names_that_were_not_included_do_not_change_the_meaning(sandbox):
    text = """\
        #include <cstdio>
        using namespace std;
        long long pow(long long base, int n) { return n ? base * pow(base, n - 1) : 1; }
        long long f(int n) { return pow(2, n) - 1; }
        """
    with calling(sandbox, text, {"f": "int"}) as call:
        assert call("f", 62).value == 2**62 - 1


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("int f(int n) {\n  return m;\n}\n", 2, "'m'"),
        ("int f(int n) {\n  return n;\n", 2, "'}'"),
        ("int g(int);\nint f(int n) {\n  return g(n);\n}\n", 3, "g(int)"),
        ('\n#include "gone.h"\n', 2, "gone.h"),
        ("#include <set>\nstruct P {};\nint f(int) {\n  std::set<P>{{}, {}};\n}\n", 4, "operator<"),
    ],
)
def test_a_compile_error_shows_the_students_line_and_nothing_of_ours(sandbox, text, line, said):
    problem = refusal(sandbox, text)
    assert problem.code == "error_syntax"
    assert (problem.params["file"], problem.params["line"]) == ("งาน 7.cpp", line)
    assert said in problem.params["message"]
    assert "/" not in problem.params["message"]
    assert "labjudge" not in str(problem)


def test_a_missing_include_is_not_blamed_where_the_lab_supplies_it(sandbox):
    text = "vector<int> v;\nint f(int n) {\n  return n\n}\n"
    assert refusal(sandbox, text, common_names=True).params["line"] == 3


@pytest.mark.parametrize(
    ("template", "code"),
    [
        ('int f(int) {{ return\n#include "{}"\n; }}\n', "include_outside"),
        (
            '#define FILE_NAME "{}"\nint f(int) {{ return\n#include FILE_NAME\n; }}\n',
            "include_outside",
        ),
        (
            'asm(".data\\nx: .incbin \\"{}\\"\\n.text");\nint f(int) {{ return 4711; }}',
            "error_syntax",
        ),
    ],
)
def test_the_compiler_cannot_read_other_files(sandbox, tmp_path, template, code):
    text = template.format(write(tmp_path, {"answer.h": "4711"}) / "answer.h")
    problem = refusal(sandbox, text)
    assert problem.code == code
    with (
        open_sandbox(None) as unconfined,
        calling(unconfined, text, {"f": "int"}) as call,
    ):
        assert call("f", 0).value == 4711


@pytest.mark.parametrize("limit", [{"cpu_seconds": 0.5}, {"memory_mb": 100}])
def test_a_compile_has_limits(sandbox, monkeypatch, limit):
    monkeypatch.setattr(compiler, "LIMITS", replace(compiler.LIMITS, **limit))
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(21))
    text = f"#define M0 1,\n{macros}int numbers[] = {{M21}};\n"
    assert refusal(sandbox, text).code == "compile_limit"


def test_a_missing_compiler_is_the_judges_fault(twice, tmp_path, monkeypatch):
    file = write(tmp_path, {"twice.cpp": LANGUAGE.sample.text}) / "twice.cpp"
    assert twice.grade(file).full_marks
    monkeypatch.setenv("PATH", str(tmp_path))
    result = twice.grade(file)
    assert (result.status, result.score) == ("judge_error", None)
    assert result.notes[-1].params == {"tool": "g++", "package": "g++"}


def test_a_compiler_that_breaks_is_the_judges_fault(twice, tmp_path, monkeypatch):
    wrapper = f'#!/bin/sh\ncase "$*" in *-shared*) exit 1;; esac\nexec {shutil.which("g++")} "$@"\n'
    write(tmp_path, {"bin/g++": wrapper, "twice.cpp": LANGUAGE.sample.text})
    (tmp_path / "bin/g++").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    result = twice.grade(tmp_path / "twice.cpp")
    assert (result.status, result.score) == ("judge_error", None)
    assert result.notes[-1].params == {"detail": "g++: 1"}


@pytest.mark.parametrize("confined", [True, False])
def test_a_whole_program(confined):
    text = """\
        #include <bits/stdc++.h>
        using namespace std;
        struct Banner { Banner() { cout << "["; } ~Banner() { cout << "]"; } } banner;
        main() {
            ios::sync_with_stdio(false);
            vector<int> v{istream_iterator<int>(cin), {}};
            cout << v[0] + v[1];
            if (v.size() > 2) exit(v[2]);
        }
        """
    with (
        open_sandbox("landlock" if confined else None) as sandbox,
        calling(sandbox, text, {MAIN: "str"}, runs_main=True) as call,
    ):
        right = call(MAIN, "1 2\n")
        assert (right.failure, right.printed) == (None, b"[3]")
        assert call(MAIN, "1 2 0").failure is None
        assert call(MAIN, "1 2 3").problem.params == {"status": 3}
        assert place(call(MAIN, "1")) == ("error_index", 7)


def test_a_whole_program_needs_a_main(sandbox):
    assert "main" in refusal(sandbox, "int f();", runs_main=True).params["message"]


def test_definitions_are_found_in_broken_code():
    text = """\
        // int commented(int n) {
        int declared(int n);
        const char* text = R"(int quoted() {)";
        int first(int n) { if (n > 1'000) { for (;;) { call(n, '{');
        std::string Solution::second(vector<int> v = {}) const {
        """
    assert LANGUAGE.definitions(text) == {"first", "second"}


@pytest.mark.parametrize("lab", ["fifteen", "maze", "hanoi"])
def test_the_right_example(example, lab):
    assert example.grade(EXAMPLES / "cpp-all-right", lab).full_marks


@pytest.mark.parametrize(
    ("student", "lab", "mistake"),
    [
        ("cpp-near-miss", "fifteen", "blank_counted"),
        ("cpp-near-miss", "maze", "fewest_moves"),
        ("cpp-near-miss", "hanoi", "overflow"),
        ("cpp-crashes", "maze", "assumes_square"),
        ("cpp-crashes", "hanoi", "no_base_case"),
    ],
)
def test_a_mistake_gets_what_it_gets_in_python(example, known_mistake, student, lab, mistake):
    ours = example.grade(EXAMPLES / student, lab)
    python = known_mistake(ROOT / "reference" / lab / "mistakes" / f"{mistake}.py")
    assert verdicts(ours) == verdicts(python)
    assert ours.counterexample.args == python.counterexample.args
    assert ours.counterexample.actual == python.counterexample.actual
    assert ours.diagnosis == python.diagnosis
    assert ours.diagnosis.mistake == mistake
