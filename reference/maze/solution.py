"""Dijkstra's search over the cells where the ball can stop."""

from heapq import heappop, heappush

DIRECTIONS = {"d": (1, 0), "l": (0, -1), "r": (0, 1), "u": (-1, 0)}


def findShortestWay(maze: list[list[int]], ball: list[int], hole: list[int]) -> str:
    def is_open(row: int, col: int) -> bool:
        return 0 <= row < len(maze) and 0 <= col < len(maze[row]) and maze[row][col] == 0

    # Entries sort by length and then by moves, so the first to leave for a cell is its best way.
    queue = [(0, "", ball[0], ball[1])]
    settled = set()
    while queue:
        length, moves, row, col = heappop(queue)
        if [row, col] == hole:
            return moves
        if (row, col) in settled:
            continue
        settled.add((row, col))
        for letter, (down, right) in DIRECTIONS.items():
            r, c, rolled = row, col, 0
            while [r, c] != hole and is_open(r + down, c + right):
                r, c, rolled = r + down, c + right, rolled + 1
            heappush(queue, (length + rolled, moves + letter, r, c))
    return "impossible"
