"""Time an earlier commit and the present code in turn, and tell a slowdown from noise."""

import math
import shutil
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.classes import write_class
from benchmarks.measure import ROOT, Labjudge, Row, Workload, copy_course, run

RELEASE = "3e4da39"
"""Release 0.2."""
# Over 8 pairs, chance alone passes 4 standard errors in one row of 400 (Student's t).
_STANDARD_ERRORS = 4
_PAIRS_TO_FAIL = 8

Pairs = Sequence[tuple[float, float]]
"""The seconds of the old version and of the present one, in each pair of runs."""


def export(commit: str, folder: Path) -> tuple[Labjudge, Labjudge]:
    """The old version and the present one, each in a new folder with a warm cache of its own.

    Both run on the libraries that are installed now, and on the old commit's example course.
    """
    old, present, archive = folder / "old", folder / "new", folder / "old.tar"
    old.mkdir(parents=True)
    try:
        run(["git", "archive", "--output", archive, "--end-of-options", commit], ROOT)
    except RuntimeError as error:
        sys.exit(str(error))
    run(["tar", "-xf", archive], old)
    shutil.copytree(ROOT / "judge", present / "judge", ignore=shutil.ignore_patterns("__pycache__"))
    course = copy_course(folder / "course", old)
    write_class(folder / "class", 3, third_wrong=True)

    def prepare(code: Path) -> Labjudge:
        version = Labjudge(code.name, code, course, folder / f"{code.name}-cache")
        run([sys.executable, "-m", "compileall", "-q", code / "judge"])
        version.grade(folder / "class", "fifteen")
        return version

    return prepare(old), prepare(present)


def compare(workload: Workload, old: Labjudge, present: Labjudge) -> Iterator[Row]:
    """Run pairs, and more of them while a row looks slower, so that few runs never fail it."""
    rows: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for pair in range(max(workload.pairs, _PAIRS_TO_FAIL)):
        if pair >= workload.pairs and not any(_is_slower(each, 1) for each in rows.values()):
            break
        order = (present, old) if pair % 2 else (old, present)
        times = {version: workload.measure(version, pair) for version in order}
        for what, before in times[old].items():
            rows[what].append((before, times[present][what]))
    for what, pairs in rows.items():
        before, now = map(statistics.geometric_mean, zip(*pairs, strict=True))
        yield Row(
            what,
            f"{now:.3f} s now against {before:.3f} s, {len(pairs)} pairs",
            f"{now / before:.2f}x as long",
            f"{_noise(pairs, _STANDARD_ERRORS):.2f}x (the noise)",
            not _is_slower(pairs, _STANDARD_ERRORS),
        )


def _is_slower(pairs: Pairs, standard_errors: float) -> bool:
    ratio = statistics.geometric_mean(now / before for before, now in pairs)
    return ratio > _noise(pairs, standard_errors)


def _noise(pairs: Pairs, standard_errors: float) -> float:
    """The ratio that lies so many standard errors above 1, by how much the pairs disagree."""
    logs = [math.log(now / before) for before, now in pairs]
    return math.exp(standard_errors * statistics.stdev(logs) / math.sqrt(len(logs)))
