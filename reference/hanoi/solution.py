def hanoi(n: int, source: str, target: str, spare: str) -> list[tuple[str, str]]:
    if n == 0:
        return []
    moves = hanoi(n - 1, source, spare, target)
    moves.append((source, target))
    moves.extend(hanoi(n - 1, spare, target, source))
    return moves


def minMoves(n: int) -> int:
    return (1 << n) - 1
