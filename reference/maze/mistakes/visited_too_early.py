"""Closes a cell when it joins the queue."""

from heapq import heappop, heappush

DIRECTIONS = {"d": (1, 0), "l": (0, -1), "r": (0, 1), "u": (-1, 0)}


def roll(maze, hole, r, c, dr, dc):
    steps = 0
    while 0 <= r + dr < len(maze) and 0 <= c + dc < len(maze[0]) and maze[r + dr][c + dc] == 0:
        r, c, steps = r + dr, c + dc, steps + 1
        if [r, c] == hole:
            break
    return r, c, steps


def findShortestWay(maze, ball, hole):
    queue = [(0, "", ball[0], ball[1])]
    seen = {tuple(ball)}
    while queue:
        length, moves, row, col = heappop(queue)
        if [row, col] == hole:
            return moves
        for letter, (dr, dc) in DIRECTIONS.items():
            r, c, steps = roll(maze, hole, row, col, dr, dc)
            if (r, c) not in seen or [r, c] == hole:
                seen.add((r, c))
                heappush(queue, (length + steps, moves + letter, r, c))
    return "impossible"
