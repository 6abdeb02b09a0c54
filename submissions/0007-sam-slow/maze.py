from collections import deque

MOVES = {"d": (1, 0), "l": (0, -1), "r": (0, 1), "u": (-1, 0)}


def roll(maze, r, c, move, hole):
    dr, dc = MOVES[move]
    cells = 0
    while (r, c) != hole:
        if not (0 <= r + dr < len(maze) and 0 <= c + dc < len(maze[0])) or maze[r + dr][c + dc]:
            break
        r, c, cells = r + dr, c + dc, cells + 1
    return (r, c), cells


def findShortestWay(maze, ball, hole):
    ball, hole = tuple(ball), tuple(hole)
    best = {ball: (0, "")}
    queue = deque([ball])
    while queue:
        here = queue.popleft()
        for move in MOVES:
            there, cells = roll(maze, *here, move, hole)
            way = (best[here][0] + cells, best[here][1] + move)
            if cells and (there not in best or way < best[there]):
                best[there] = way
                queue.append(there)
    return best[hole][1] if hole in best else "impossible"
