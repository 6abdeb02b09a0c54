"""Time whole commands, and check that they did the work."""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from judge.course.folder import Course
from judge.grading.examiner import Examiner
from judge.parallel import usable_cores
from judge.sandbox.base import open_sandbox

ROOT = Path(__file__).resolve().parents[1]
SEED = 1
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


def on_all_cores(work: Callable[[Item], Done], items: Iterable[Item]) -> list[Done]:
    """A baseline gets the same cores as labjudge."""
    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(work, items))


def labjudge(*arguments: object) -> list[str]:
    common = ("--course", ROOT, "--seed", SEED)
    return [sys.executable, "-m", "judge", *map(str, (*arguments, *common))]


def run(argv: Sequence[object], cwd: Path | None = None, status: int = 0, **env: str) -> str:
    done = subprocess.run(
        [*map(str, argv)], cwd=cwd, env=os.environ | env, capture_output=True, text=True
    )
    if done.returncode != status:
        raise RuntimeError(f"{argv} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def new_out(submissions: Path) -> Path:
    """An output folder that does not exist, as `grade` would not run what an old one holds."""
    out = submissions.with_name(f"{submissions.name}-out")
    if out.exists():  # Deleting it would count in the time.
        out.rename(Path(tempfile.mkdtemp(dir=out.parent), out.name))
    return out


def grade(submissions: Path, lab: str, **env: str) -> list[float]:
    """Run the whole command from nothing, reports included, and return the scores."""
    out = new_out(submissions)
    run(labjudge("grade", submissions, "--lab", lab, "--out", out), None, 0, **env)
    return scores_in(out, lab)


def scores_in(out: Path, lab: str) -> list[float]:
    with (out / "scores.csv").open(encoding="utf-8-sig") as file:
        return [float(row[lab]) for row in csv.DictReader(file)]


def inputs_of(lab: str) -> list[tuple[list[object], object]]:
    """The arguments and answers that labjudge uses for SEED, for a baseline to use too."""
    with open_sandbox(confined=True) as sandbox:
        paper = Examiner(Course(ROOT).labs([lab])[0], sandbox).set_paper(SEED)
    return [(q.input.args, q.expected) for case in paper.cases for q in case.questions]
