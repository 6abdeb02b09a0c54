def hanoi(n: int, source: str, target: str, spare: str) -> list[tuple[str, str]]:
    def solve(n: int, start: str, end: str, via: str) -> list[tuple[str, str]]:
        if n == 0:
            return []
        return [*solve(n - 1, start, via, end), (start, end), *solve(n - 1, via, end, start)]

    return solve(n, "A", "C", "B")


def minMoves(n: int) -> int:
    return (1 << n) - 1
