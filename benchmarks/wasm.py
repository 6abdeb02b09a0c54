"""The WebAssembly sandbox: a class against pytest, and programs against the Linux sandbox."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import measure, rivals
from benchmarks.classes import write_class
from benchmarks.measure import PRESENT, SEED, Labjudge, Row, Workload, faster, seconds
from judge.languages.model import Call, Code, Signature, Source, Task
from judge.languages.program import built
from judge.sandbox.base import Sandbox
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import Limits
from judge.sandbox.wasm.sandbox import TIME_FACTOR
from judge.values import Type

_PYTEST_STUDENTS = 60
_PROGRAMS = {
    "arithmetic": "total = 0\nfor i in range(10**6):\n    total += i * i % 7",
    "floats": "sum(math.sin(i) * math.sqrt(i) for i in range(500_000))",
    "calls": "fib = lambda n: n if n < 2 else fib(n - 1) + fib(n - 2)\nfib(27)",
    "a table": "row = [0] * 800\nfor i in range(600):\n    for j in range(1, 800):\n"
    "        row[j] = max(row[j - 1], row[j] + (i ^ j))",
    "sorting": "sorted(random.random() for _ in range(200_000))",
    "a heap": "heap = []\nfor i in range(80_000):\n    heapq.heappush(heap, (i * 7919 % 1009, i))\n"
    "while heap:\n    heapq.heappop(heap)",
    "dicts": "counts = {}\nfor i in range(300_000):\n    counts[str(i % 5000)] = i",
    "a search in a list": "xs = [*range(3000)]\nsum(x in xs for x in range(3000))",
    "objects": "class Node:\n    def __init__(self, n):\n        self.n = n\n"
    "sum(Node(i).n for i in range(400_000))",
    "text": "for _ in range(20):\n    ' '.join(re.findall(r'\\w+', 'to be or ' * 9000)).split()",
    "long numbers": "math.factorial(60_000)",
    "printing": "for i in range(200_000):\n    print(i)",
}
_TASK = Task((Signature("work", (), Type("none")),), Limits(cpu_seconds=20))


def compare(work: Path) -> Iterator[Row]:
    students = write_class(work / "class", rivals.STUDENTS)
    pytest = rivals.pytest_grader(work, measure.inputs_of("fifteen"))
    with tempfile.TemporaryDirectory() as cache:
        fresh = PRESENT._replace(cache=Path(cache))
        first = seconds(lambda: fresh.check(students[0] / "lab7.py", "--sandbox", "wasm"))
        pytest(students[0])
        ours, sample = measure.in_turn(
            partial(_grade, fresh, work / "class"),
            partial(measure.on_all_cores, pytest, students[:_PYTEST_STUDENTS]),
            3,
        )
    what = f"{len(students)} students in WebAssembly, against pytest"
    scaled = sample * len(students) / _PYTEST_STUDENTS
    yield faster(f"{what} (scaled from {_PYTEST_STUDENTS})", ours, scaled, 3)
    yield Row("The first `check` in WebAssembly", "with an empty cache", f"{first:.0f} s")
    yield _time_factor()


def workloads(_work: Path, _versions: Sequence[Labjudge]) -> Iterator[Workload]:
    return iter(())


def _grade(version: Labjudge, submissions: Path) -> None:
    out = measure.new_out(submissions)
    flags = "--lab", "fifteen", "--seed", SEED, "--out", out, "--sandbox", "wasm"
    version.run("grade", submissions, *flags)
    measure.require(measure.scores_in(out, "fifteen"), [10] * rivals.STUDENTS)


def _time_factor() -> Row:
    with open_sandbox("landlock") as linux, open_sandbox("wasm") as wasm:
        ratios = {
            name: TIME_FACTOR * _cpu_seconds(wasm, text) / _cpu_seconds(linux, text)
            for name, text in _PROGRAMS.items()
        }
    worst = max(ratios.values())
    return Row(
        "CPU time in WebAssembly, against the Linux sandbox",
        ", ".join(f"{name} {ratio:.1f}" for name, ratio in ratios.items()),
        f"at most {worst:.1f}x",
        f"{TIME_FACTOR}x",
        worst <= TIME_FACTOR,
    )


def _cpu_seconds(sandbox: Sandbox, body: str) -> float:
    """The least of three runs, as that sandbox counts them."""
    text = "import heapq, math, random, re\ndef work():\n    " + body.replace("\n", "\n    ")
    with built(Code("python", Source("work.py", text)), _TASK, sandbox) as program:
        outcomes = [program.run([Call("work", [])], _TASK.limits)[0] for _ in range(3)]
    if problem := next((each.problem for each in outcomes if each.failure), None):
        raise RuntimeError(problem)
    return min(each.cpu_seconds for each in outcomes)
