"""Find the smallest input on which a program fails, and make sure that it really does."""

from collections.abc import Sequence

from judge.course.draw import hidden_keys
from judge.course.pool import Pool
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, UnscoredRuns
from judge.kinds.base import Judgement

MOST_RUNS = 200
_MOST_CANDIDATES = 5 * MOST_RUNS
_MOST_OUT_OF_BOUNDS = 2
_REPEATS = 12


def shrink(unscored: UnscoredRuns, failure: Judgement) -> list[Judgement]:
    """Shrink a failing input greedily. The last plain failure returned is the smallest."""
    hooks, kind = unscored.runner.hooks, unscored.runner.kind_of(failure.question.input)
    seen = hidden_keys(hooks.lab) | {failure.question.input.key}
    judgements = [failure]
    candidates = kind.simpler_inputs(hooks, failure.question.input)
    slow = 0
    for _ in range(_MOST_CANDIDATES):
        if unscored.spent or len(judgements) > MOST_RUNS or slow == _MOST_OUT_OF_BOUNDS:
            break
        if (given := next(candidates, None)) is None:
            break
        if (key := given.key) not in seen:
            seen.add(key)
            judgements.append(unscored.run(given))
            slow += judgements[-1].verdict in OUT_OF_BOUNDS
            if judgements[-1].verdict in PLAIN_FAILURES:
                candidates = kind.simpler_inputs(hooks, given)
    return judgements


def search_pool(
    unscored: UnscoredRuns, pool: Pool, failures: Sequence[Judgement]
) -> list[Judgement]:
    """As `shrink`, for a handout: its inputs from the simplest up, until one fails."""
    start = min(failures, key=lambda each: pool.number(each.question.input))
    judgements = [start]
    slow = 0
    for given in map(pool.input, range(pool.number(start.question.input))):
        if unscored.spent or slow == _MOST_OUT_OF_BOUNDS:
            break
        if given.function == start.question.input.function:
            judgements.append(unscored.run(given))
            slow += judgements[-1].verdict in OUT_OF_BOUNDS
            if judgements[-1].verdict in PLAIN_FAILURES:
                break
    return judgements


def smallest(judgements: Sequence[Judgement]) -> Judgement:
    return next(each for each in reversed(judgements) if each.verdict in PLAIN_FAILURES)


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
