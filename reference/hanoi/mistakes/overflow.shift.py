def hanoi(n: int, source: str, target: str, spare: str) -> list[tuple[str, str]]:
    if n == 0:
        return []
    before = hanoi(n - 1, source, spare, target)
    after = hanoi(n - 1, spare, target, source)
    return [*before, (source, target), *after]


def minMoves(n: int) -> int:
    # Java and x86 shift a 32-bit int by n modulo 32.
    return (1 << n % 32) - 1
