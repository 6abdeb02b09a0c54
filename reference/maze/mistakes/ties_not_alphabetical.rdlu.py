"""Keeps whichever of two equally short ways it finds first."""

DIRECTIONS = {"r": (0, 1), "d": (1, 0), "l": (0, -1), "u": (-1, 0)}


def roll(maze, hole, r, c, dr, dc):
    steps = 0
    while 0 <= r + dr < len(maze) and 0 <= c + dc < len(maze[0]) and maze[r + dr][c + dc] == 0:
        r, c, steps = r + dr, c + dc, steps + 1
        if [r, c] == hole:
            break
    return r, c, steps


def findShortestWay(maze, ball, hole):
    best = {tuple(ball): (0, "")}
    queue = [(0, "", ball[0], ball[1])]
    for length, moves, row, col in queue:
        if [row, col] == hole:
            continue
        for letter, (dr, dc) in DIRECTIONS.items():
            r, c, steps = roll(maze, hole, row, col, dr, dc)
            way = (length + steps, moves + letter)
            if (r, c) not in best or way[0] < best[r, c][0]:
                best[r, c] = way
                queue.append((*way, r, c))
    return best[tuple(hole)][1] if tuple(hole) in best else "impossible"
