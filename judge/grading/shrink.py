"""Find the smallest input on which a program fails, and make sure that it really does."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.course.draw import hidden_keys
from judge.course.pool import Pool
from judge.grading.runner import OUT_OF_BOUNDS, PLAIN_FAILURES, UnscoredRuns
from judge.kinds.base import Judgement

_CANDIDATES_A_RUN = 5
_MOST_OUT_OF_BOUNDS = 2
_REPEATS = 12
_MOMENT = 0.05


def shrink(unscored: UnscoredRuns, failure: Judgement) -> list[Judgement]:
    """Shrink a failing input greedily. The last plain failure returned is the smallest."""
    hooks, kind = unscored.runner.hooks, unscored.runner.kind_of(failure.question.input)
    seen = hidden_keys(hooks.lab) | {failure.question.input.key}
    judgements = [failure]
    candidates = kind.simpler_than(hooks, failure)
    slow, most = 0, kind.most_shrinking_runs
    for _ in range(_CANDIDATES_A_RUN * most):
        if unscored.spent or len(judgements) > most or slow == _MOST_OUT_OF_BOUNDS:
            break
        if (given := next(candidates, None)) is None:
            break
        if (key := given.key) not in seen:
            seen.add(key)
            judgements.append(unscored.run(given))
            slow += judgements[-1].verdict in OUT_OF_BOUNDS
            if judgements[-1].verdict in PLAIN_FAILURES:
                candidates = kind.simpler_than(hooks, judgements[-1])
    return judgements


def shrink_endless(unscored: UnscoredRuns, failure: Judgement) -> Judgement | None:
    """A smaller input that never ends either. A try gets a moment; the last, the full time."""
    hooks, kind = unscored.runner.hooks, unscored.runner.kind_of(failure.question.input)
    limits = unscored.program.task.limits
    seen, best = hidden_keys(hooks.lab), failure
    candidates = kind.simpler_than(hooks, failure)
    for _ in range(kind.most_shrinking_runs):
        if unscored.spent or (given := next(candidates, None)) is None:
            break
        if (key := given.key) not in seen:
            seen.add(key)
            tried = unscored.run(given, replace(limits, cpu_seconds=_MOMENT))
            if tried.verdict == "time_limit":
                best, candidates = tried, kind.simpler_than(hooks, tried)
    best = failure if best is failure else unscored.run(best.question.input, limits)
    return best if best.verdict == "time_limit" else None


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
