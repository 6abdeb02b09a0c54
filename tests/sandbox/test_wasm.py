"""The WebAssembly sandbox confines as the Linux one does, and gives its verdicts and feedback."""

import os
import re
from itertools import takewhile
from pathlib import Path

import msgspec
import psutil
import pytest
from msgspec.structs import replace

from judge.cli import main
from judge.languages.model import Call, Code, Source
from judge.languages.program import built
from judge.sandbox.choice import open_sandbox
from tests.sandbox.guards import TASK, gets_through
from tests.sandbox.test_faults import FAULTS, assert_loses_one_case
from tests.sandbox.test_secrets import ECHO, SECRET, attempt
from tests.support import EXAMPLE, FIXTURES, ROOT, TWICE, Judge, verdicts, write

NO_SCORE = {
    "runtime_error.crashed__segfault.py": "ctypes",
    "runtime_error.thread_limit__threads.py": "threading",
}
COURSE = ROOT / "examples" / "course"


@pytest.fixture(scope="module")
def wasm(twice):
    with Judge(twice.course, "wasm") as judge:
        yield judge


@pytest.fixture(scope="module")
def wasm_example():
    with Judge(EXAMPLE, "wasm") as judge:
        yield judge


def told(result):
    """All of a result but its times, and an error's words and a trace, which are a Python's own."""
    text = msgspec.json.encode(replace(result, steps=[])).decode()
    return msgspec.json.decode(
        re.sub(r'"(\w*seconds|message)":("(?:\\.|[^"])*"|[\d.e-]+)', r'"\1":0', text)
    )


def lack(result):
    assert (result.status, result.score) == ("judge_error", None)
    return result.judge_fault.code, result.judge_fault.params.get("name")


def program(folder, text, before=""):
    lines = "\n    ".join(text.split("\n"))
    code = f"{before}\ndef twice(n):\n    {lines}\n    return 2 * n\n"
    return write(folder, {"a.py": code}) / "a.py"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("guards/python/*.py")), ids=lambda p: p.stem)
def test_guard(wasm, path):
    assert gets_through(path, wasm.sandbox) is False


@pytest.mark.parametrize("path", [p for p in FAULTS if p.suffix == ".py"], ids=lambda p: p.stem)
def test_a_fault_has_the_same_verdict_or_no_score(wasm, path):
    result = wasm.grade(path)
    if path.name in NO_SCORE:
        assert lack(result) == ("not_in_wasm", NO_SCORE[path.name])
    else:
        assert_loses_one_case(result, path)


@pytest.mark.parametrize(
    "statement",
    [
        "return open('../../target').read()",
        "return open('/box/files/../../target').read()",
        "posix.symlink('../../target', 'link')",
        "posix.link(__file__, 'link')",
        "posix.rename(__file__, 'link')",
        "open(__file__, 'a').write('x')",
        "open('/bytecode/made-by-a-test', 'w')",
        "open('/python/made-by-a-test', 'w')",
    ],
)
def test_nothing_outside_the_scratch_folder_is_read_linked_or_changed(wasm, statement):
    (wasm.sandbox.folder / "target").write_text(SECRET)
    text = f"import posix\ndef attempt(target):\n    {statement}\n    return 'done'\n"
    with built(Code("python", Source("a.py", text)), TASK, wasm.sandbox) as running:
        (outcome,) = running.run([Call("attempt", [""])], TASK.limits)
    assert outcome.failure == "runtime_error"
    assert outcome.problem.code in ("error_forbidden", "exited"), outcome


def test_the_environment_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("MADE_UP_TOKEN", SECRET)
    with open_sandbox("wasm") as sandbox:
        seen = attempt(sandbox, "return str(os.environ)").value
    assert "LANG" in seen
    assert SECRET not in seen


def test_a_secret_among_the_installed_packages_is_not_lent():
    read = "return str(os.path.exists(f'/1/{target}/__init__.py'))"
    with open_sandbox("wasm", [Path(psutil.__file__).parent / "deep"]) as sandbox:
        assert attempt(sandbox, read, "psutil").value == "False"
        assert attempt(sandbox, read, "iniconfig").value == "True"
        assert attempt(sandbox, "import mdurl; return mdurl.encode('a b')").value == "a%20b"


def test_no_answer_is_in_an_instance_and_its_host_ends_with_the_sandbox(tmp_path):
    others = psutil.Process().children()
    with Judge(write(tmp_path, ECHO), "wasm") as judge:
        assert judge.grade(tmp_path / "submissions/right.py").full_marks
        code = Code("python", Source("a.py", "def attempt(target):\n    return ''\n"))
        with built(code, TASK, judge.sandbox) as running:
            running.run([Call("attempt", ["its own input"])], TASK.limits)
            started = [each for each in psutil.Process().children() if each not in others]
            hosts = [each for each in started if "wasm.host" in " ".join(each.cmdline())]
            memory = b"".join(instance_memory(each.pid) for each in hosts)
    assert b"its own input" in memory
    assert SECRET.encode() not in memory
    assert not any(each.is_running() for each in started)


def instance_memory(pid):
    """An instance's memory lies just before a guard of gigabytes, and starts in the image."""
    maps = [line.split()[:2] for line in Path(f"/proc/{pid}/maps").read_text().splitlines()]
    spans = [(*(int(end, 16) for end in span.split("-")), rights) for span, rights in maps]
    found = b""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for guard in (at for at, (low, high, _) in enumerate(spans) if high - low > 1 << 31):
            for low, high, _ in takewhile(lambda span: "rw" in span[2], spans[guard - 1 :: -1]):
                found += os.pread(memory.fileno(), high - low, low)
    return found


def test_nothing_is_left_for_the_next_case_or_student(wasm, tmp_path):
    leaves = "assert not os.listdir() and not hasattr(os, 'left')\nos.left = open('left', 'w')"
    path = program(tmp_path, leaves, "import os")
    assert verdicts(wasm.grade(path)) == verdicts(wasm.grade(path)) == ["accepted"] * 3


@pytest.mark.parametrize(
    "text",
    [
        "f = functools.cache(lambda k: k and f(k - 1)); f(10_000)",
        "f = lambda k: k and sum(f(k - 1) for _ in 'a'); f(5_000)",
        "chain = None\nfor _ in range(50_000): chain = [chain]",
        "f = functools.cache(lambda k: f(k + 1)); f(0)",
        "type('Odd', (), {'__getattr__': lambda self, name: self.other})().x",
        "assert 10**12 < sys.maxsize",
        "import unittest, zoneinfo, sqlite3, hashlib; hashlib.sha256(b'')",
        "open('ก.txt', 'w').write('ก'); assert open('ก.txt', 'rb').read() == 'ก'.encode()",
        "import tempfile; tempfile.TemporaryFile().write(b'x'); print(file=open(os.devnull, 'w'))",
        "found = []; t = threading.Thread(target=found.append, args=[1]); t.start(); t.join()\n"
        "assert found",
        "import shutil; open('a', 'w').close(); shutil.copy('a', 'b'); shutil.copy2('b', 'c')",
        "import sqlite3; sqlite3.connect('a.db').executescript('create table t(n);')",
        "import mdurl",
        "import no_such_module",
        "from shutil import no_such_name",
        "import subprocess; subprocess.run(['true'])",
        "print('ก', end='', flush=True); print('warning', file=sys.stderr); os.write(1, b'\\xff')",
    ],
)
def test_the_same_result_as_on_linux(twice, wasm, tmp_path, text):
    path = program(tmp_path, text, "import functools, os, sys, threading")
    assert told(wasm.grade(path)) == told(twice.grade(path))


def test_a_list_that_32_bits_cannot_hold_is_over_the_memory_limit(wasm, tmp_path):
    assert verdicts(wasm.grade(program(tmp_path, "[0] * 10**11"))) == ["memory_limit"] * 3


def test_a_package_that_is_imported_and_never_used_costs_nothing(wasm, tmp_path):
    imports = "import numpy as np, matplotlib.pyplot as plt, ctypes, pytest"
    result = wasm.grade(program(tmp_path, "pass", imports))
    assert (result.full_marks, result.notes) == (True, [])


@pytest.mark.parametrize(
    ("before", "text", "name"),
    [
        ("import numpy as np", "np.zeros(3)", "numpy"),
        ("from pandas import Series", "pass", "pandas"),
        ("import asyncio", "asyncio.run(asyncio.sleep(0))", "asyncio"),
        ("import signal", "signal.alarm(0)", "signal.alarm"),
        ("from concurrent import futures", "futures.ThreadPoolExecutor().submit(int)", None),
    ],
)
def test_what_cannot_run_gets_no_score(wasm, tmp_path, before, text, name):
    assert lack(wasm.grade(program(tmp_path, text, before)))[1] == name
    assert wasm.grade(program(tmp_path, "pass")).full_marks


def test_another_language_gets_no_score(wasm, tmp_path):
    write(tmp_path, {"a.cpp": "int twice(int n) { return 2 * n; }\n"})
    assert lack(wasm.grade(tmp_path / "a.cpp")) == ("not_in_wasm", "C++")


def test_sets_have_one_order(wasm):
    assert attempt(wasm.sandbox, "return str(hash('a'))").value == "-468864544"


@pytest.mark.parametrize(
    "path",
    [
        *sorted(FIXTURES.glob("forms/python/*/*__*")),
        *sorted(ROOT.glob("examples/submissions/notebook-*")),
    ],
    ids=lambda path: path.name,
)
def test_a_form_has_the_same_result(example, wasm_example, path):
    lab = path.parent.name if "forms" in path.parts else "fifteen"
    assert told(wasm_example.grade(path, lab)) == told(example.grade(path, lab))


def test_the_example_course_has_the_same_results():
    with Judge(COURSE) as linux, Judge(COURSE, "wasm") as judge:
        for student in sorted(COURSE.glob("submissions/[pn]*")):
            for lab in judge.labs:
                wanted = linux.grade(student, lab)
                result = judge.grade(student, lab)
                if result.status == "judge_error" and judge.labs[lab].packages:
                    assert lack(result) == ("not_in_wasm", "numpy")
                else:
                    assert told(result) == told(wanted), (student, lab)


@pytest.mark.parametrize("kind", ["doctests", "files", "interactive", "suite", "tests_for"])
def test_a_new_lab_of_each_kind_has_the_same_results(tmp_path, kind):
    (tmp_path / "testcases").mkdir()
    assert main(["new", "lab", "--kind", kind, "--course", str(tmp_path)]) == 0
    right = (tmp_path / "reference/lab/solution.py").read_text()
    wrong = re.sub(r"\d+", lambda number: str(int(number[0]) + 2), right)
    crashes = re.sub(r"\breturn |\bassert |\bprint\(", r"\g<0>[][0] or ", right)
    full_marks = []
    with Judge(tmp_path) as linux, Judge(tmp_path, "wasm") as judge:
        name = (judge.labs["lab"].hand_in or ["lab.py"])[0]
        for text in (right, wrong, crashes):
            result = judge.grade(write(tmp_path / "student", {name: text}))
            assert told(result) == told(linux.grade(tmp_path / "student"))
            full_marks.append(result.full_marks)
    assert full_marks[::2] == [True, False]


def test_a_suite_may_use_unittest_fixtures_and_scripts(tmp_path):
    tests = """\
        import subprocess, sys, unittest
        import shop

        class Prices(unittest.TestCase):
            def test_price(self):
                self.assertEqual(shop.price(2), 6)

        def test_output(capsys, tmp_path):
            (tmp_path / "n").write_text("4")
            print(shop.price(int((tmp_path / "n").read_text())))
            assert capsys.readouterr().out == "12\\n"

        def test_script():
            done = subprocess.run([sys.executable, "shop.py"], input=b"5\\n", capture_output=True)
            assert done.stdout == b"15\\n"
        """
    text = (
        "def price(n):\n    return {}\nif __name__ == '__main__':\n    print(price(int(input())))"
    )
    bank = "format: 1\nfile: shop\nsuite: [test_shop.py]\n"
    write(tmp_path, {"testcases/shop.yaml": bank, "reference/shop/test_shop.py": tests})
    with Judge(tmp_path, "wasm") as judge:
        for answer, verdict in (("3 * n", "accepted"), ("n", "wrong_answer")):
            student = write(tmp_path / "student", {"shop.py": text.format(answer)})
            assert verdicts(judge.grade(student)) == [verdict] * 3


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    lines = "".join(f"{number}\\n" for number in range(5000))
    bank = f'format: 1\nprogram: {{}}\ncases:\n  - {{stdin: "{lines}", visible: true}}\n'
    solution = "import sys\nfor line in sys.stdin:\n    print(2 * int(line))\n"
    files = {"testcases/sums.yaml": bank, "reference/sums/solution.py": solution}
    with Judge(write(tmp_path_factory.mktemp("sums"), files), "wasm") as judge:
        yield judge


@pytest.mark.parametrize(
    "words",
    [
        "(input() for _ in range(5000))",
        "open(0).read().split()",
        "open('/dev/stdin')",
        "sys.stdin.buffer.read().split()",
        "os.read(0, os.fstat(0).st_size).split()",
        "fileinput.input()",
    ],
)
def test_a_program_may_read_its_input_in_any_usual_way(sums, tmp_path, words):
    text = f"import fileinput, os, sys\nfor word in {words}:\n    print(2 * int(word))\n"
    assert sums.grade(write(tmp_path, {"sums.py": text})).full_marks


@pytest.mark.parametrize(
    "line",
    [
        "import os; os.get_terminal_size()",
        "import pathlib; (pathlib.Path.home() / 'log.txt').write_text('hello')",
        "import getpass; getpass.getuser()",
        "import subprocess; subprocess.run('clear', shell=True)",
    ],
)
def test_a_program_may_use_its_terminal_and_home_folder(sums, tmp_path, line):
    text = f"{line}\nfor word in open(0):\n    print(2 * int(word))\n"
    assert sums.grade(write(tmp_path, {"sums.py": text})).full_marks


def test_a_lab_may_have_data_files_and_a_package_in_pure_python(tmp_path):
    bank = TWICE["testcases/twice.yaml"] + "data: [two.txt]\n        packages: [mdurl]\n"
    text = "import mdurl\ndef twice(n):\n    return n * int(mdurl.decode(open('two.txt').read()))\n"
    files = {"testcases/twice.yaml": bank, "reference/twice/two.txt": "%32", "a.py": text}
    with Judge(write(tmp_path, TWICE | files), "wasm") as judge:
        assert judge.grade(tmp_path / "a.py").full_marks
