"""`python -m benchmarks [--against COMMIT] [GROUP ...]` prints a table, and fails on a miss.

A group is a module. Its `compare(work)` gives rows that are held to targets, and its
`workloads(work, versions)` gives what `--against` times on both versions.
"""

import os
import platform
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from benchmarks import against
from benchmarks.measure import CORES, Row

QUICK = (
    *("rivals", "feedback", "java", "cpp", "c", "objects", "suites", "handout"),
    *("downloads", "regrade", "similar", "website", "endless"),
)
GROUPS = (*QUICK, "wasm", "scale", "workers")


def main() -> int:
    parser = ArgumentParser("python -m benchmarks")
    parser.add_argument(
        "groups",
        nargs="*",
        metavar="GROUP",
        help=f"of {', '.join(GROUPS)} (default: all; with --against, all but the last three)",
    )
    parser.add_argument(
        "--against", metavar="COMMIT", help="compare with labjudge as it was at this commit"
    )
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no group {', '.join(unknown)}. Choose from: {', '.join(GROUPS)}.")
    # Both sides get the bytecode cache that users have.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{CORES} cores, {platform.platform()}, Python {platform.python_version()}\n")
    print("| What | Measured | Result | Target |\n|---|---|---|---|", flush=True)
    missed = False
    for row in _rows(options.groups, options.against):
        outcome = {True: ", met", False: ", MISSED", None: ""}[row.met]
        print(f"| {row.what} | {row.figures} | {row.result} | {row.target}{outcome} |", flush=True)
        missed = missed or row.met is False
    return int(missed)


def _rows(groups: Sequence[str], commit: str | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as shared:
        versions = against.export(commit, Path(shared)) if commit else None
        for name in groups or (QUICK if versions else GROUPS):
            group = import_module(f"benchmarks.{name}")
            with tempfile.TemporaryDirectory() as work:
                if versions:
                    for workload in group.workloads(Path(work), versions):
                        yield from against.compare(workload, *versions)
                else:
                    yield from group.compare(Path(work))


if __name__ == "__main__":
    sys.exit(main())
