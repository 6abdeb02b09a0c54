"""A class of Java submissions for `fifteen`, against javac and then one JVM for each board."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.classes import empty_and_warm
from benchmarks.measure import (
    PRESENT,
    ROOT,
    Labjudge,
    Row,
    Workload,
    faster,
    inputs_of,
    on_all_cores,
    run,
    seconds,
)

STUDENTS = 40
_TARGET = 2
_RIGHT = ROOT / "examples" / "submissions" / "java-mali" / "Lab7.java"
_DRIVER = """\
public class Driver {
    public static void main(String[] tiles) {
        int[][] board = new int[4][4];
        for (int i = 0; i < 16; i++) board[i / 4][i % 4] = Integer.parseInt(tiles[i]);
        System.out.println(Lab7.isBoardLegal(board));
    }
}
"""


def compare(work: Path) -> list[Row]:
    submissions = write_class(work / "java", STUDENTS)
    theirs = shutil.copytree(submissions, work / "java-script")
    driver = work / "Driver.java"
    driver.write_text(_DRIVER)
    boards = inputs_of("fifteen")

    def script(student: Path) -> None:
        run(["javac", "-encoding", "UTF-8", "-d", student, student / "Lab7.java", driver])
        for (board,), expected in boards:
            answer = run(["java", "-cp", student, "Driver", *(t for row in board for t in row)])
            if answer.strip() != str(expected).lower():
                raise RuntimeError(f"{student} answered {answer}")

    ours = empty_and_warm(PRESENT, submissions, STUDENTS, "fifteen")
    baseline = seconds(lambda: on_all_cores(script, sorted(theirs.iterdir())))
    what = f"{STUDENTS} Java submissions against javac and one java a board"
    return [faster(f"{what}, {cache}", time, baseline, _TARGET) for cache, time in ours.items()]


def workloads(work: Path, _versions: Sequence[Labjudge], size: int = 10) -> Iterator[Workload]:
    write_class(work / "class", size)

    def both(version: Labjudge, _pair: int) -> dict[str, float]:
        times = empty_and_warm(version, work / "class", size, "fifteen")
        return {f"{size} Java students on `fifteen`, {cache}": t for cache, t in times.items()}

    yield Workload(both)


def write_class(folder: Path, size: int) -> Path:
    text = _RIGHT.read_text(encoding="utf-8")
    for number in range(size):
        file = folder / f"student{number:02}" / "Lab7.java"
        file.parent.mkdir(parents=True)
        own = text.replace("inversions", f"pairs{number}").replace("legal: ", f"board {number}: ")
        file.write_text(own, encoding="utf-8")
    return folder
