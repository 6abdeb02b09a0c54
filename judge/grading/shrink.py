"""Find the smallest input on which a program fails, and make sure that it really does."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from judge.bank.model import Input
from judge.course.draw import hidden_keys
from judge.course.pool import Pool
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, UnscoredRuns
from judge.kinds.base import Judgement

_CANDIDATES_A_RUN = 5
_MOST_OUT_OF_BOUNDS = 2
_REPEATS = 12
_MOMENT = 0.05

Simpler = Callable[[Judgement], Iterable[Input]]
"""Gives inputs that are simpler than a failing one, the greatest gains first."""


def shrink(
    unscored: UnscoredRuns,
    failure: Judgement,
    simpler: Simpler | None = None,
    counts: Callable[[Judgement], bool] = bool,
) -> Judgement:
    """Shrink an input greedily, by default as the lab does. `counts` may refuse a failure."""
    runner = unscored.runner
    simpler = simpler or partial(runner.kind_of(failure.question.input).simpler_than, runner.hooks)
    seen = hidden_keys(runner.lab) | {failure.question.input.key}
    candidates = iter(simpler(failure))
    slow, left = 0, runner.kind_of(failure.question.input).most_shrinking_runs
    for _ in range(_CANDIDATES_A_RUN * left):
        if unscored.spent or not left or slow == _MOST_OUT_OF_BOUNDS:
            break
        if (given := next(candidates, None)) is None:
            break
        if (key := given.key) not in seen:
            seen.add(key)
            tried, left = unscored.seen.get(key) or unscored.run(given), left - 1
            slow += tried.verdict in OUT_OF_BOUNDS
            if tried.verdict in PLAIN_FAILURES and counts(tried):
                failure, candidates = tried, iter(simpler(tried))
    return failure


def shrink_endless(
    unscored: UnscoredRuns, failure: Judgement, simpler: Simpler, confirmed: bool = True
) -> Judgement | None:
    """A smaller input that never ends either. A try gets a moment; the last, the full time.

    The `failure` is `confirmed` if it has had the full time.
    """
    runner, limits = unscored.runner, unscored.program.task.limits
    moment = replace(limits, cpu_seconds=_MOMENT, sleep_seconds=_MOMENT)
    seen, best = hidden_keys(runner.lab), failure
    candidates = iter(simpler(failure))
    for _ in range(runner.kind_of(failure.question.input).most_shrinking_runs):
        if unscored.spent or (given := next(candidates, None)) is None:
            break
        if (key := given.key) not in seen:
            seen.add(key)
            if (tried := unscored.run(given, moment)).verdict in OUT_OF_BOUNDS:
                best, candidates = tried, iter(simpler(tried))
    if best is not failure or not confirmed:
        best = unscored.run(best.question.input, limits)
    return best if best.verdict in OUT_OF_BOUNDS else None


def search_pool(unscored: UnscoredRuns, pool: Pool, failures: Sequence[Judgement]) -> Judgement:
    """As `shrink`, for a handout: its inputs from the simplest up, until one fails."""
    start = min(failures, key=lambda each: pool.number(each.question.input))
    slow = 0
    for given in map(pool.input, range(pool.number(start.question.input))):
        if unscored.spent or slow == _MOST_OUT_OF_BOUNDS:
            break
        if given.function == start.question.input.function:
            tried = unscored.seen.get(given.key) or unscored.run(given)
            slow += tried.verdict in OUT_OF_BOUNDS
            if tried.verdict in PLAIN_FAILURES:
                return tried
    return start


def is_steady(unscored: UnscoredRuns, failure: Judgement, passes: Sequence[Judgement]) -> bool:
    """Whether the failure recurs every time, and what passed still does.

    The first half exposes a program that seldom fails, the second one that seldom passes.
    """
    limits = unscored.program.task.limits
    for run in range(_REPEATS):
        if run < 2:
            unscored.program.restart()  # Some programs go by their process, or by its start.
        elif unscored.spent:
            return True
        if unscored.run(failure.question.input, limits).passed:
            return False
    again = passes[-_REPEATS // 2 :]
    return not any(unscored.run(each.question.input).verdict in PLAIN_FAILURES for each in again)
