"""What the runtimes need of the sandbox, and their random numbers and depth of recursion."""

import os
import shutil

import pytest

from judge.intake.submission import read_upload
from judge.languages.model import Call, RunMain, Signature, Task
from judge.languages.program import built
from judge.sandbox.model import Limits
from judge.values import Type
from tests.support import labjudge, write

LIMITS = Limits(cpu_seconds=5)
TASK = Task((Signature("f", (), Type("str")),), LIMITS)
RANDOM = """
import java.util.*;
class Main {
    static class Dice extends Random {}
    static long large = 1L << 40;
    static String f() {
        List<Integer> xs = new ArrayList<>();
        for (int i = 0; i < 20; i++) xs.add(i);
        Collections.shuffle(xs);
        java.util.function.DoubleSupplier next = Math::random;
        new Dice().nextInt();
        return Math.random() + ";" + next.getAsDouble() + ";" + roll(new Random()) + ";"
            + roll(new Random()) + ";" + xs + ";" + new Random(7).nextInt();
    }
    static long roll(Random random) { return random.nextLong(); }
    public static void main(String[] args) { System.out.print(f()); }
}
"""


def answers(judge, name, text, seeds=(0,)):
    with built(read_upload(name, text.encode()).code, TASK, judge.sandbox) as program:
        outcomes = [program.run([Call("f", [])], LIMITS, seed)[0] for seed in seeds]
    return [each.problem or each.value for each in outcomes]


def test_javas_random_numbers_follow_the_seed(example):
    first, other, again = answers(example, "Main.java", RANDOM, (1, 2, 1))
    assert first == again
    parts = first.split(";")
    assert len({*parts}) == 6
    assert [*map(str.__eq__, parts, other.split(";"))] == [False] * 5 + [True]
    code = read_upload("Main.java", RANDOM.encode()).code
    with built(code, Task((), LIMITS, runs_main=True), example.sandbox) as program:
        assert program.run([RunMain("")], LIMITS, 1)[0].printed.decode() == first


@pytest.mark.parametrize("wrapper", ["functools.cache", "lambda g: lambda *args: g(*args)"])
def test_a_wrapped_function_recurses_10000_deep_and_an_endless_one_is_told(example, wrapper):
    text = f"import functools\n@{wrapper}\ndef d(n): return n and 1 + d(n - 1)\n"
    assert answers(example, "a.py", text + "def f(): return str(d(10000))") == ["10000"]
    assert answers(example, "a.py", text + "def f(): d(-1)")[0].code == "error_recursion"


def test_a_new_compiler_regrades_its_language_and_a_missing_one_keeps_the_score(tmp_path):
    perl = "suffixes: [.pl]\ntool: own-perl\npackage: perl\nsample: print 2 * <STDIN>;\n"
    files = {
        "languages/perl.yaml": perl + 'run: ["{tool}", "{main}"]\n',
        "testcases/one.yaml": "format: 1\nprogram: {}\ncases: [{stdin: x, stdout: '1'}]\n",
        "submissions/ann/one.pl": "print $^X =~ /old/ + 0;",
        "submissions/bob/one.py": "print(1)",
    }
    (link := write(tmp_path, files) / "own-perl").symlink_to(tmp_path / "old")
    for name in ("old", "new"):
        shutil.copy(shutil.which("perl"), tmp_path / name)

    def grade():
        path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        return labjudge("grade", "--jobs", 1, cwd=tmp_path, PATH=path).stdout

    assert "2 with full marks" in grade()
    link.unlink()
    assert "Submissions run: 0." in grade()
    link.symlink_to(tmp_path / "new")
    said = grade()
    assert "Submissions run: 1." in said
    assert "ann  one  1 → 0  (the compiler or interpreter changed)" in said


def test_the_calls_that_a_recent_jvm_makes_get_the_answers_that_it_expects(example):
    """Of the harmless `prctl` options below 70, only naming a thread and Arm's vectors pass."""
    text = """
import ctypes, errno, os
def f():
    libc, allowed = ctypes.CDLL(None, use_errno=True), []
    for option in (0, 2, 3, 7, 13, 15, 16, 19, 21, 27, 30, 34, 39, 42, 48, 49, 51, 52, 64):
        ctypes.set_errno(0)
        libc.prctl(option, None, None, None, None)
        allowed += [option] * (ctypes.get_errno() != errno.EPERM)
    libc.copy_file_range(-1, None, -1, None, 1, 0)
    return f"{allowed} {errno.errorcode[ctypes.get_errno()]}"
"""
    assert answers(example, "a.py", text) == ["[15, 51] ENOSYS"]
