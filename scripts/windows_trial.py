"""Use an installed labjudge on Windows: `python windows_trial.py HANDOUT [student|instructor]`.

try-wine.sh runs this under Wine. Every program in it ends by itself, whatever the limits do.
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

assert sys.platform == "win32"

ROOT = Path(__file__).resolve().parents[1]
WRONG = ROOT / "submissions" / "0003-bea-blank" / "Lab7 (1).py"
Trials = Iterator[tuple[str, object, object]]
"""What was tried, what came of it, and what should have."""

COURSE = {
    "testcases/twice.yaml": """\
format: 1
functions: {twice: {params: {n: int}, returns: int}}
limits: {cpu_seconds: 1, sleep_seconds: 2, memory_mb: 64, output_mb: 1, scratch_mb: 1}
cases:
  - {name: small, args: [1], visible: true}
  - {name: large, args: [2], visible: true}
  - {name: last, args: [3], visible: true}
""",
    "reference/twice/solution.py": "def twice(n):\n    return 2 * n\n",
    "testcases/greet.yaml": """\
format: 1
program: {}
compare: {space: exact}
data: [words.txt]
packages: [numpy]
cases:
  - {name: thai, stdin: "มานี\\n2\\n", stdout: "สวัสดี มานี\\n4\\n", visible: true}
""",
    "reference/greet/words.txt": "สวัสดี",
    "reference/greet/solution.py": """\
import numpy
print(open("words.txt").read(), input())
print(numpy.square(int(input())))
""",
}
# What twice(2) does first, and the problem that must come of it.
STATEMENTS = {
    "while time.process_time() < 10: pass": "cpu_limit",
    "time.sleep(10)": "sleep_limit",
    "[print('x' * 1000) for _ in range(5000)]": "output_limit",
    "len(b'x' * (100 << 20))": "memory_limit",
    "open('big', 'wb').write(bytes(4 << 20))": "scratch_limit",
    "twice(n)": "error_recursion",
    "os._exit(0xC0000005 - 2**32)": "crashed",
    "deep = lambda n: n and deep(n - 1); deep(10_000)": None,
    "sys.kept = open('open', 'w'); open('x', 'w').close(); os.chmod('x', 0o444)": None,
}


def check(file: Path, *flags: object, **settings: Any) -> "subprocess.Popen[bytes]":
    argv = ["labjudge", "check", str(file), "--seed", "1", "--no-sandbox", *map(str, flags)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(argv, stdin=subprocess.DEVNULL, **(streams | settings))


def result_of(file: Path, *flags: object) -> Any:
    return json.loads(check(file, "--json", *flags).communicate()[0])["results"][0]


def program(work: Path, statement: str) -> Path:
    text = f"import os, sys, time\ndef twice(n):\n    if n == 2:\n        {statement}\n"
    (work / "twice.py").write_text(text + "    return 2 * n\n", encoding="utf-8")
    return work / "twice.py"


def labs(work: Path, handout: Path) -> Trials:
    for name, flags in (("a handout", ("--course", handout)), ("the course", ())):
        for right in sorted((ROOT / "submissions" / "0002-มานี-สมมติ").glob("*.py")):
            process = check(Path(shutil.copy(right, work)), *flags)
            process.communicate()
            yield f"{right.name} passes, from {name}", process.returncode, 0
        result = result_of(WRONG, *flags)
        found = result["counterexample"] and result["diagnosis"]["mistake"]
        yield f"a mistake is shrunk and named, from {name}", found, "blank_counted"


def other_forms(work: Path, handout: Path) -> Trials:
    greeter = Path(shutil.copy(work / "reference/greet/solution.py", work / "greet.py"))
    score = result_of(greeter, "--course", work)["score"]
    yield "a whole program with Thai input, a data file and NumPy", score, 1
    if shutil.which("javac"):
        java = ROOT / "examples" / "submissions" / "java-mali" / "Lab7.java"
        yield "Java, from a handout", result_of(java, "--course", handout)["score"], 10


def limits(work: Path) -> Trials:
    for statement, problem in STATEMENTS.items():
        cases = result_of(program(work, statement), "--course", work)["cases"]
        problems = [case.get("problem") and case["problem"]["code"] for case in cases]
        yield statement, problems, [None, problem, None]
    printed = result_of(program(work, "print('ก')"), "--course", work)["cases"][1]["printed"]
    yield "printed Thai and line ends", printed, "ก\n"


def said(work: Path, *arguments: object) -> str:
    """What a command printed, after its exit status."""
    argv = ["labjudge", *map(str, arguments)]
    done = subprocess.run(argv, cwd=work, stdin=subprocess.DEVNULL, capture_output=True)
    return f"{done.returncode} {(done.stdout + done.stderr).decode()}"


def week(work: Path) -> Trials:
    """The instructor's commands, which choose the WebAssembly sandbox."""
    doctor = said(work, "doctor")
    held = "WebAssembly" in doctor and doctor.partition("Languages")[0].count("✓")
    yield "doctor finds every protection", held if held == 13 else doctor, 13
    for name in ("0002-มานี-สมมติ", "0003-bea-blank"):
        shutil.copytree(ROOT / "submissions" / name, work / "class" / name)
    (work / "grades.csv").write_text("Student ID,fifteen\n0003-bea-blank,\n")
    lab = ("--lab", "fifteen")
    for arguments, file, wanted in (
        (("grade", "class", *lab, "--seed", 1, "--jobs", 2), "out/index.html", "WebAssembly"),
        (("report",), "out/results.json", "blank_counted"),
        (("export", "--gradebook", "grades.csv"), "out/grades.csv", "0003-bea-blank,5"),
        (("similar", "class", *lab), "out/similar.html", "fifteen"),
        (("handout", "handout", *lab), "handout/testcases/fifteen.yaml", "isBoardLegal"),
    ):
        answer = said(work, *arguments, "--course", ROOT)
        works = answer[0] == "0" and wanted in (work / file).read_text(encoding="utf-8")
        yield arguments[0], works or answer, True
    for kind in ("classes", "doctests", "files", "interactive", "suite"):
        said(work, "new", kind, "--kind", kind)
        answer = said(work, "check", f"reference/{kind}/solution.py", "--lab", kind)
        yield f"a lab of the kind {kind}", answer[0] == "0" or answer, True


def killed_judge(work: Path) -> Trials:
    mark = work / "pid"
    statement = f"open({str(mark)!r}, 'w').write(str(os.getpid())); time.sleep(30)"
    with check(program(work, statement), "--course", work):
        deadline = time.monotonic() + 60
        while not (mark.exists() and mark.read_text()) and time.monotonic() < deadline:
            time.sleep(0.01)
        sleeper = psutil.Process(int(mark.read_text()))
        psutil.Process(sleeper.ppid()).kill()
        survivors = psutil.wait_procs([sleeper], 10)[1]
    yield "a program ends with a judge that is killed", survivors, []


def thai(handout: Path) -> Trials:
    score = "คะแนน: "
    piped = check(WRONG, "--course", handout, "--lang", "th").communicate()[0]
    yield "Thai in a pipe", score in piped.decode(), True
    argv = [sys.executable, "-X", "utf8", __file__, "--console", str(handout)]
    screen = subprocess.check_output(argv, creationflags=subprocess.CREATE_NO_WINDOW)
    yield "Thai on a console with code page 437", score in screen.decode(), True


def show_console(handout: str) -> None:
    """Run `check` on this process's console, and print what its screen then holds."""
    import msvcrt

    kernel, screen = ctypes.windll.kernel32, ctypes.create_unicode_buffer(100_000)
    kernel.SetConsoleOutputCP(437)
    with open(os.open("CONOUT$", os.O_RDWR), "wb") as console:
        check(WRONG, "--course", handout, "--lang", "th", stdout=console, stderr=console).wait()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(console.fileno()))
        count = ctypes.byref(ctypes.c_ulong())
        kernel.ReadConsoleOutputCharacterW(handle, screen, len(screen), 0, count)
    print(screen.value)


def main(handout: Path, roles: list[str]) -> int:
    print(sys.version, flush=True)
    failed = False
    with tempfile.TemporaryDirectory(prefix="ผู้ใช้ สมมติ ") as folder:
        work = Path(folder)
        os.environ["TEMP"] = os.environ["TMP"] = folder  # As for a user with a Thai name.
        for name, text in COURSE.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_text(text, encoding="utf-8")
        quick = limits(work), killed_judge(work), thai(handout)
        student = *quick, other_forms(work, handout), labs(work, handout)
        by_role = {"student": student, "instructor": (week(work),)}
        for trials in (each for role in roles or by_role for each in by_role[role]):
            for what, got, wanted in trials:
                failed = failed or got != wanted
                print(f"ok      {what}" if got == wanted else f"FAILED  {what}: {got}", flush=True)
    return int(failed)


if __name__ == "__main__":
    if sys.argv[1] == "--console":
        show_console(sys.argv[2])
    else:
        sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
