"""Forty C++ solutions of `maze`, against `g++ -O2` and then one run for each maze."""

import subprocess
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from pathlib import Path
from typing import Any

from benchmarks.classes import empty_and_warm
from benchmarks.measure import (
    PRESENT,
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
_EVERYTHING = "#include <bits/stdc++.h>\nusing namespace std;\n"
_HEADERS = ("algorithm", "climits", "map", "queue", "set", "string", "tuple", "vector")
_OWN_INCLUDES = "".join(f"#include <{name}>\n" for name in _HEADERS) + "using namespace std;\n"
# Of eight published solutions, six had no includes.
_OPENINGS = ("", "", "", _OWN_INCLUDES, "", "", "", _EVERYTHING)

_SOLUTION = """\
class Solution {
    int roll_NUMBER(vector<vector<int>>& maze, vector<int>& hole, int& r, int& c, int k) {
        int dr[] = {1, 0, 0, -1}, dc[] = {0, -1, 1, 0}, steps = 0;
        while (r != hole[0] || c != hole[1]) {
            int x = r + dr[k], y = c + dc[k];
            if (x < 0 || x >= (int)maze.size() || y < 0 || y >= (int)maze[0].size()) break;
            if (maze[x][y]) break;
            r = x, c = y, steps++;
        }
        return steps;
    }

public:
    string findShortestWay(vector<vector<int>>& maze, vector<int>& ball, vector<int>& hole) {
        typedef pair<int, string> Way;
        const Way none(INT_MAX, "impossible");
        TABLE
        best(ball[0], ball[1]) = Way(0, "");
        BEGIN
            for (int k = 0; k < 4; k++) {
                int x = r, y = c, steps = roll_NUMBER(maze, hole, x, y, k);
                Way way(best(r, c).first + steps, best(r, c).second + "dlru"[k]);
                if (steps && way < best(x, y)) {
                    best(x, y) = way;
                    PUSH
                }
            }
        }
        return best(hole[0], hole[1]).second;
    }
};
"""
_TABLES = (
    """vector<vector<Way>> ways(maze.size(), vector<Way>(maze[0].size(), none));
        auto best = [&](int r, int c) -> Way& { return ways[r][c]; };""",
    """map<pair<int, int>, Way> ways;
        auto best = [&](int r, int c) -> Way& {
            return ways.insert({{r, c}, none}).first->second;
        };""",
)
_SEARCHES = (
    (
        """queue<pair<int, int>> todo;
        for (todo.push({ball[0], ball[1]}); !todo.empty(); todo.pop()) {
            auto [r, c] = todo.front();""",
        "todo.push({x, y});",
    ),
    (
        """typedef tuple<int, int, int> Stop;
        priority_queue<Stop, vector<Stop>, greater<Stop>> todo;
        for (todo.push({0, ball[0], ball[1]}); !todo.empty();) {
            auto [length, r, c] = todo.top();
            todo.pop();""",
        "todo.push({way.first, x, y});",
    ),
    (
        """set<vector<int>> todo = {{0, ball[0], ball[1]}};
        while (!todo.empty()) {
            int r = (*todo.begin())[1], c = (*todo.begin())[2];
            todo.erase(todo.begin());""",
        "todo.insert({way.first, x, y});",
    ),
)
_DRIVER = """
#include <iostream>
int main() {
    int rows, columns;
    cin >> rows >> columns;
    vector<vector<int>> maze(rows, vector<int>(columns));
    vector<int> ball(2), hole(2);
    for (auto& row : maze) for (int& cell : row) cin >> cell;
    cin >> ball[0] >> ball[1] >> hole[0] >> hole[1];
    cout << Solution().findShortestWay(maze, ball, hole);
}
"""


def compare(work: Path) -> list[Row]:
    submissions = work / "cpp"
    files = _write_class(submissions, STUDENTS)
    mazes = [(_as_text(*args), expected) for args, expected in inputs_of("maze")]

    def script(file: Path) -> None:
        """It adds includes only to a file that has none, since they cost it time."""
        text = file.read_text()
        source = work / f"{file.parent.name}.cpp"
        source.write_text(("" if "#include" in text else _EVERYTHING) + text + _DRIVER)
        run(["g++", "-O2", source, "-o", program := source.with_suffix("")])
        for maze, expected in mazes:
            if subprocess.check_output([program], input=maze, text=True) != expected:
                raise RuntimeError(f"{file} is wrong on\n{maze}")

    ours = empty_and_warm(PRESENT, submissions, STUDENTS, "maze")
    baseline = seconds(lambda: on_all_cores(script, files))
    what = f"{STUDENTS} C++ students on maze, against g++ -O2 and a run for each maze"
    return [faster(f"{what}, {cache}", time, baseline, 4) for cache, time in ours.items()]


def workloads(work: Path, _versions: Sequence[Labjudge], size: int = 8) -> Iterator[Workload]:
    _write_class(work / "class", size)

    def both(version: Labjudge, _pair: int) -> dict[str, float]:
        times = empty_and_warm(version, work / "class", size, "maze")
        return {f"{size} C++ students on `maze`, {cache}": t for cache, t in times.items()}

    yield Workload(both)


def _write_class(folder: Path, size: int) -> list[Path]:
    files = []
    styles = zip(range(size), cycle(_OPENINGS), cycle(product(_TABLES, _SEARCHES)))
    for number, opening, (table, (begin, push)) in styles:
        text = _SOLUTION.replace("TABLE", table).replace("BEGIN", begin).replace("PUSH", push)
        file = folder / f"student{number}" / "maze.cpp"
        file.parent.mkdir(parents=True)
        file.write_text(opening + text.replace("NUMBER", str(number)))
        files.append(file)
    return files


def _as_text(maze: Any, ball: Any, hole: Any) -> str:
    rows = ((len(maze), len(maze[0])), *maze, ball, hole)
    return "\n".join(" ".join(map(str, row)) for row in rows)
