"""A class of Java submissions for `fifteen`, against javac and then one JVM for each board."""

import shutil
from pathlib import Path
from typing import Any

from benchmarks.measure import ROOT, Row, faster, grade, inputs_of, on_all_cores, run, seconds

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
    submissions = _make_class(work / "java")
    theirs = shutil.copytree(submissions, work / "java-script")
    driver = work / "Driver.java"
    driver.write_text(_DRIVER)
    boards: list[tuple[list[Any], object]] = inputs_of("fifteen")

    def script(student: Path) -> None:
        run(["javac", "-encoding", "UTF-8", "-d", student, student / "Lab7.java", driver])
        for (board,), expected in boards:
            answer = run(["java", "-cp", student, "Driver", *(t for row in board for t in row)])
            if answer.strip() != str(expected).lower():
                raise RuntimeError(f"{student} answered {answer}")

    def ours() -> None:
        scores = grade(submissions, "fifteen", XDG_CACHE_HOME=str(work / "java-cache"))
        if scores != [10] * STUDENTS:
            raise RuntimeError(f"The scores are {scores}")

    baseline = seconds(lambda: on_all_cores(script, sorted(theirs.iterdir())))
    what = f"{STUDENTS} Java submissions against javac and one java a board"
    return [
        faster(f"{what}, cold cache", seconds(ours), baseline, _TARGET),
        faster(f"{what}, warm cache", seconds(ours), baseline, _TARGET),
    ]


def _make_class(folder: Path) -> Path:
    text = _RIGHT.read_text(encoding="utf-8")
    for number in range(STUDENTS):
        file = folder / f"student{number:02}" / "Lab7.java"
        file.parent.mkdir(parents=True)
        own = text.replace("inversions", f"pairs{number}").replace("legal: ", f"board {number}: ")
        file.write_text(own, encoding="utf-8")
    return folder
