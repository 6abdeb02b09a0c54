from collections.abc import Iterator
from random import Random


def classes(rng: Random, count: int) -> Iterator[str]:
    """A prime size, so that the average is seldom whole and never has only a few decimals."""
    for _ in range(count):
        size = rng.choice((7, 11, 13, 37, 97))
        scores = [rng.randint(0, 100) for _ in range(size)]
        yield f"{size}\n{' '.join(map(str, scores))}\n"
