"""Time whole commands, and check that they did the work.

labjudge is reached only by its command line and HTTP, so that any version of it can be timed.
"""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil
import yaml

ROOT = Path(__file__).resolve().parents[1]
SEED = 1
CORES = len(os.sched_getaffinity(0))
MISTAKES = {"fifteen": "blank_counted", "maze": "fewest_moves", "hanoi": "moves_backwards"}
"""The example labs, each with a known mistake that gets a counterexample and a hint."""
Item = TypeVar("Item")
Done = TypeVar("Done")


class Row(NamedTuple):
    what: str
    figures: str
    """The measurements, such as "4.1 s against 52.0 s"."""
    result: str
    """The ratio, such as "12.7x faster"."""
    target: str = ""
    met: bool | None = None


class Labjudge(NamedTuple):
    """One version of labjudge, and the course that it works on."""

    name: str
    code: Path
    """The folder that holds the package `judge`."""
    course: Path
    cache: Path | None = None
    """In place of the user's own."""

    @property
    def variables(self) -> dict[str, str]:
        cache = {"XDG_CACHE_HOME": str(self.cache)} if self.cache else {}
        return {"PYTHONPATH": str(self.code), "LABJUDGE_COURSE": str(self.course), **cache}

    def argv(self, *arguments: object) -> list[str]:
        """To be run in `code`, since Python looks in the current folder first."""
        return [sys.executable, "-m", "judge", *map(str, arguments)]

    def run(self, *arguments: object, status: int = 0) -> str:
        argv = self.argv(*arguments, "--course", self.course)
        return run(argv, self.code, status, **self.variables)

    def check(self, file: Path, *flags: str, status: int = 0) -> str:
        return self.run("check", file, "--seed", SEED, *flags, status=status)

    def grade(
        self, submissions: Path, lab: str, out: Path | None = None, seed: int = SEED
    ) -> list[float]:
        """Run the whole command, by default from nothing, and return the scores."""
        out = out or new_out(submissions)
        self.run("grade", submissions, "--lab", lab, "--seed", seed, "--out", out)
        return scores_in(out, lab)


PRESENT = Labjudge("present", ROOT, ROOT)


class Workload(NamedTuple):
    """Work on which two versions are compared."""

    measure: Callable[[Labjudge, int], dict[str, float]]
    """Given a version and the number of the pair of runs, the seconds for each row, by title."""
    pairs: int = 3


def timed(what: str, action: Callable[[Labjudge], object], pairs: int = 3) -> Workload:
    """A workload of one row, which is the time of `action`."""
    return Workload(lambda version, _pair: {what: seconds(lambda: action(version))}, pairs)


def faster(what: str, ours: float, baseline: float, at_least: float | None = None) -> Row:
    figures, ratio = f"{ours:.2f} s against {baseline:.2f} s", baseline / ours
    if at_least is None:
        return Row(what, figures, f"{ratio:.1f}x faster")
    return Row(what, figures, f"{ratio:.2f}x faster", f"{at_least}x", ratio >= at_least)


def seconds(action: Callable[[], object], runs: int = 1) -> float:
    """The median wall-clock time."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def in_turn(
    ours: Callable[[], object], other: Callable[[], object], runs: int
) -> tuple[float, float]:
    """The median time of each, taken alternately so that both meet the same machine."""
    times = [(seconds(ours), seconds(other)) for _ in range(runs)]
    return statistics.median(t[0] for t in times), statistics.median(t[1] for t in times)


def time_and_memory(submissions: Path) -> tuple[float, float]:
    """The seconds and the peak MB of `grade` on a class in which everyone is right."""
    out = new_out(submissions)
    argv = PRESENT.argv("grade", submissions, "--lab", "fifteen", "--seed", SEED, "--out", out)
    start, peak = time.perf_counter(), 0
    judge = psutil.Popen(argv, cwd=ROOT, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.TimeoutExpired):
            assert judge.wait(0.2) == 0
            break
        resident = 0
        with suppress(psutil.Error):
            for process in (judge, *judge.children(recursive=True)):
                with suppress(psutil.Error):
                    resident += process.memory_info().rss
        peak = max(peak, resident)
    elapsed = time.perf_counter() - start
    assert set(scores_in(out, "fifteen")) == {10}
    return elapsed, peak / 2**20


def on_all_cores(work: Callable[[Item], Done], items: Iterable[Item]) -> list[Done]:
    """A baseline gets the same cores as labjudge."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, items))


def run(argv: Sequence[object], cwd: Path | None = None, status: int = 0, **env: str) -> str:
    done = subprocess.run(
        [*map(str, argv)], cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    if done.returncode != status:
        raise RuntimeError(f"{argv} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def require(found: list[float], wanted: list[float]) -> None:
    if found != wanted:
        raise RuntimeError(f"The scores are {found}, and not {wanted}.")


def new_out(submissions: Path) -> Path:
    """An output folder that does not exist, as `grade` would not run what an old one holds."""
    out = submissions.with_name(f"{submissions.name}-out")
    if out.exists():  # Deleting it would count in the time.
        out.rename(Path(tempfile.mkdtemp(dir=out.parent), out.name))
    return out


def scores_in(out: Path, lab: str) -> list[float]:
    with (out / "scores.csv").open(encoding="utf-8-sig") as file:
        return [float(row[lab]) for row in csv.DictReader(file)]


def copy_course(folder: Path, source: Path = ROOT, without: Sequence[str] = ()) -> Path:
    for name in ("testcases", "reference"):
        shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns(*without))
    return folder


_RECORDING_CHECKER = """\
import json

def check(case):
    with open({log!r}, "a") as log:
        print(json.dumps([case.args, case.expected]), file=log)
"""


def inputs_of(lab: str) -> list[tuple[list[Any], object]]:
    """The arguments and answers that labjudge uses for SEED, for a baseline to use too.

    A result holds only one input of each case, so a checker writes them all down.
    """
    with tempfile.TemporaryDirectory() as folder:
        course, log = copy_course(Path(folder, "course")), Path(folder, "inputs")
        hooks, submissions = course / "reference" / lab, Path(folder, "class")
        (hooks / "checker.py").write_text(_RECORDING_CHECKER.format(log=str(log)))
        bank_file = course / "testcases" / f"{lab}.yaml"
        bank = yaml.safe_load(bank_file.read_bytes())
        for function in bank["functions"].values():
            function["checker"] = "check"
        bank_file.write_text(yaml.safe_dump(bank, sort_keys=False))
        submissions.mkdir()
        shutil.copy(hooks / "solution.py", submissions)
        require(PRESENT._replace(course=course).grade(submissions, lab), [10])
        lines = dict.fromkeys(log.read_text().splitlines())
    return [(args, expected) for args, expected in map(json.loads, lines)]
