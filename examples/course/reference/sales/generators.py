from random import Random


def large_shop(rng: Random, count: int) -> list[str]:
    """The same input for every seed: it tests speed, and a total beyond 32 bits."""
    sales = " ".join(str(day * day % 1_000_001) for day in range(150_000))
    return [f"150000 75000\n{sales}\n"] * count
