def hanoi(n: int, source: str, target: str, spare: str) -> list[tuple[str, str]]:
    if n == 0:
        return []
    before = hanoi(n - 1, source, spare, target)
    after = hanoi(n - 1, spare, target, source)
    return [*before, (source, target), *after]


def minMoves(n: int) -> int:
    if n == 0:
        return 0
    return minMoves(n - 1) + 1 + minMoves(n - 1)
