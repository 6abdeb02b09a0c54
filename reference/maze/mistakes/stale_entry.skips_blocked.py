"""Joins a stop's newest length to the moves of an older queue entry."""

DIRECTIONS = {"u": (-1, 0), "d": (1, 0), "l": (0, -1), "r": (0, 1)}


def roll(maze, hole, r, c, dr, dc):
    steps = 0
    while 0 <= r + dr < len(maze) and 0 <= c + dc < len(maze[0]) and maze[r + dr][c + dc] == 0:
        r, c, steps = r + dr, c + dc, steps + 1
        if [r, c] == hole:
            break
    return r, c, steps


def findShortestWay(maze, ball, hole):
    best = {tuple(ball): (0, "")}
    queue = [("", ball[0], ball[1])]
    for moves, row, col in queue:
        if [row, col] == hole:
            continue
        for letter, (dr, dc) in DIRECTIONS.items():
            r, c, steps = roll(maze, hole, row, col, dr, dc)
            way = (best[row, col][0] + steps, moves + letter)
            if steps and ((r, c) not in best or way < best[r, c]):
                best[r, c] = way
                queue.append((way[1], r, c))
    return best[tuple(hole)][1] if tuple(hole) in best else "impossible"
