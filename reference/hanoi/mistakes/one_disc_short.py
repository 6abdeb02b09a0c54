def hanoi(n: int, source: str, target: str, spare: str) -> list[tuple[str, str]]:
    if n == 1:
        return []
    before = hanoi(n - 1, source, spare, target)
    after = hanoi(n - 1, spare, target, source)
    return [*before, (source, target), *after]


def minMoves(n: int) -> int:
    return (1 << n) - 1
