"""`python -m benchmarks [NAME ...]` prints a table, and fails if a target is missed."""

import os
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from judge.parallel import usable_cores

NAMES: tuple[str, ...] = ("rivals", "scale", "feedback", "java", "cpp")
NAMES += ("handout", "downloads", "regrade", "similar", "website")


def main() -> int:
    chosen = sys.argv[1:] or NAMES
    if unknown := set(chosen) - set(NAMES):
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    # Both sides get the bytecode cache that users have.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{usable_cores()} cores, {platform.platform()}, Python {platform.python_version()}\n")
    print("| What | Measured | Result | Target |\n|---|---|---|---|", flush=True)
    missed = False
    for name in chosen:
        with tempfile.TemporaryDirectory() as work:
            for row in import_module(f"benchmarks.{name}").compare(Path(work)):
                outcome = {True: ", met", False: ", MISSED", None: ""}[row.met]
                print(
                    f"| {row.what} | {row.figures} | {row.result} | {row.target}{outcome} |",
                    flush=True,
                )
                missed = missed or row.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
