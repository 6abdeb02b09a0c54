"""Valid C++ gets its score whatever the preprocessor does to it, and broken C++ finds its lab."""

import subprocess
import sys

import pytest

from judge.languages.cpp.compiler import Compiler
from judge.languages.cpp.outline import outline
from tests.support import environment, write

TWICE = "int twice(int n) { return 2 * n; }\n"

# The outline alone finds these, so they are compiled once.
PLAIN = {
    "helper with two heads": """\
        #ifdef WIDE
        long two() {
        #else
        int two() {
        #endif
            return 2;
        }
        int twice(int n) { return two() * n; }
        """,
    "unfinished function after a nested conditional": f"""\
        #if 0
        #ifdef DEBUG
        #endif
        int old(int n) {{ it's
        #endif
        {TWICE}""",
    "three heads and two ends": """\
        #if defined(WIDE)
        long twice(long n) {
        #elif __cplusplus > 201100L
        int twice(int n) {
        #else
        short twice(short n) {
        #endif
        #ifndef SLOW
            return 2 * n; }
        #else
            return n + n; }
        #endif
        """,
    "directives and braces in comments and literals": """\
        const char* text = R"x(
        #if 0
        )" { )x";
        /*
        #if 0 */ char brace = '{'; int big = 1'000; // \\
        {
        #define OPENER "/*"
        int twice(int n) { return 2 * n; }
        """,
    "macros and conditionals in bodies": """\
        #define rep(i, n) for (int i = 0; i < n; i++)
        #define unless(x) if (!(x))
        struct Solution {
            int สอง() { int s = 0; rep(i, 2) unless(s > 5) s++; return s; }
            int twice(int n) { return สอง() * n; }
        };
        main() {
        #ifdef LOCAL
            if (true) {
        #endif
        #ifdef LOCAL
            }
        #endif
        }
        """,
    "method of an undeclared class": "/* ไทย */ int Solution::twice(int n) { return 2 * n; }",
}
PREPROCESSED = {
    "scope chosen by a conditional": """\
        #ifdef SITE
        class Site { public:
        #else
        namespace mine {
        #endif
        int twice(int n) { return 2 * n; }
        };
        """,
    "opposite conditionals": """\
        #ifdef WIDE
        namespace wide { long two() {
        #endif
        #ifndef WIDE
        namespace narrow { int two() {
        #endif
            return 2; }
        int twice(int n) { return two() * n; } }
        """,
    "macros for braces and heads": """\
        #include <climits>
        #define BEGIN {
        #define FUNCTION(a, b) int a##b(int n)
        namespace mine BEGIN
        FUNCTION(tw, ice) BEGIN return n < INT_MAX ? 2 * n : 0; }
        }
        """,
}


@pytest.fixture
def compiler_runs(monkeypatch):
    """The options of each run of the compiler on the student's main file."""
    runs, start = [], Compiler.start

    def recording(self, box, arguments, limits):
        if any(str(argument).endswith("0.unit") for argument in arguments):
            runs.append(arguments)
        return start(self, box, arguments, limits)

    monkeypatch.setattr(Compiler, "start", recording)
    return runs


@pytest.mark.parametrize("kind", PLAIN)
def test_valid_code_gets_full_marks_from_one_compile(twice, tmp_path, compiler_runs, kind):
    assert twice.grade(write(tmp_path, {"a.cpp": PLAIN[kind]}) / "a.cpp").full_marks
    assert len(compiler_runs) == 1


@pytest.mark.parametrize("kind", PREPROCESSED)
def test_the_preprocessor_decides_where_the_function_is(twice, tmp_path, kind):
    assert twice.grade(write(tmp_path, {"twice.cpp": PREPROCESSED[kind]}) / "twice.cpp").full_marks


def test_a_function_in_a_skipped_branch_is_missing(twice, tmp_path):
    file = write(tmp_path, {"twice.cpp": f"#ifdef NEVER\n{TWICE}#endif\n"}) / "twice.cpp"
    result = twice.grade(file)
    assert result.score == 0
    assert "missing_function" in repr(result)


def names(text):
    return {found.name for found in outline(text).definitions}


def test_every_branch_is_read_but_a_false_one():
    text = """\
        #ifndef GUARD
        #if A
        int a() {}
        #elif 0
        #include "never.h"
        int never() {}
        #elif B
        # ifdef C
        int b() {}
        # else
        #include "c.h"
        int c() {}
        # endif
        #endif
        #endif
        """
    assert (names(text), outline(text).includes) == ({"a", "b", "c"}, ["c.h"])


def test_a_function_is_found_whichever_mark_is_left_out():
    text = """\
        #include <vector>
        struct Point { int x; int size() { return x; } };
        int helper(std::vector<int> v) { if (v.empty()) { return 0; } puts("a"); return v[0]; }
        std::vector<int> wanted(std::vector<int>& v) {
            for (int i = 0; i < 2; i++) { v = {1, 2}; }
            return v;
        }
        """
    head = range(text.index("wanted"), text.index("for"))
    for at, mark in enumerate(text):
        if mark in '<>"' or (mark in "{}();" and at not in head):
            broken = text[:at] + text[at + 1 :]
            assert "wanted" in names(broken), broken


def test_a_function_after_a_large_table_or_many_others_is_found():
    assert "twice" in names(f"int table[] = {{{'1,' * 100_000}}};\n{TWICE}")
    assert "twice" in names("".join(f"int f{n}() {{}}\n" for n in range(5000)) + TWICE)


def test_nonsense_neither_overflows_a_small_stack_nor_hangs():
    script = """
import threading
from judge.languages.cpp.outline import outline
def read():
    for part in ("a<b>(", "a<", "{", "namespace a{", "#if A\\n", "(a)", 'R"('):
        print(len(outline(part * 20_000).definitions), end="")
threading.stack_size(512 << 10)
threading.Thread(target=read).start()
"""
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment(), capture_output=True, timeout=120
    )
    assert (run.returncode, run.stdout) == (0, b"0000000")
