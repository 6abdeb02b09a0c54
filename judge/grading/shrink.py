"""Find the smallest input on which a program fails, and make sure that it really does."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from judge.bank.hooks import EXTRA_SECONDS, SMALLER, Hooks
from judge.bank.model import Input
from judge.bank.recipes import small_inputs
from judge.course.draw import hidden_keys
from judge.course.pool import Pool
from judge.grading.marking import Attempt
from judge.grading.probe import OUT_OF_BOUNDS, PLAIN_FAILURES, Probe

MOST_RUNS = 200
_MOST_CANDIDATES = 5 * MOST_RUNS
_MOST_OUT_OF_BOUNDS = 2
_REPEATS = 12
_DONE = object()


def can_shrink(hooks: Hooks) -> bool:
    return any(entry.recipe for entry in hooks.lab.entries) or bool(hooks.find(SMALLER))


def simpler_inputs(hooks: Hooks, given: Input) -> Iterator[Input]:
    """What the lab's `smaller` yields, one guarded step at a time, or else its recipes' shorter."""
    if not hooks.find(SMALLER):
        size = len(given.key)
        yield from takewhile(lambda each: len(each.key) < size, small_inputs(hooks, given.function))
        return
    made = hooks.call(SMALLER, given.as_case(), seconds=EXTRA_SECONDS)
    with hooks.guard(SMALLER, EXTRA_SECONDS):
        steps = iter(made or ())
    while True:
        with hooks.guard(SMALLER, EXTRA_SECONDS):
            args = next(steps, _DONE)
        if args is _DONE:
            return
        simpler = hooks.as_input(SMALLER, given.function, args)
        if not hooks.is_valid(simpler):
            raise hooks.invalid(SMALLER, args)
        yield simpler


def shrink(probe: Probe, failure: Attempt) -> list[Attempt]:
    """Every attempt of a greedy descent; the last plain failure among them is the smallest."""
    hooks = probe.examiner.hooks
    seen = hidden_keys(hooks) | {failure.question.input.key}
    attempts = [failure]
    candidates = simpler_inputs(hooks, failure.question.input)
    slow = 0
    for _ in range(_MOST_CANDIDATES):
        if probe.spent or len(attempts) > MOST_RUNS or slow == _MOST_OUT_OF_BOUNDS:
            break
        if (given := next(candidates, None)) is None:
            break
        if (key := given.key) not in seen:
            seen.add(key)
            attempts.append(probe.run(given))
            slow += attempts[-1].verdict in OUT_OF_BOUNDS
            if attempts[-1].verdict in PLAIN_FAILURES:
                candidates = simpler_inputs(hooks, given)
    return attempts


def search_pool(probe: Probe, pool: Pool, failures: Sequence[Attempt]) -> list[Attempt]:
    """As `shrink`, for a handout: its inputs from the simplest up, until one fails."""
    start = min(failures, key=lambda each: pool.number(each.question.input))
    attempts = [start]
    slow = 0
    for given in map(pool.input, range(pool.number(start.question.input))):
        if probe.spent or slow == _MOST_OUT_OF_BOUNDS:
            break
        if given.function == start.question.input.function:
            attempts.append(probe.run(given))
            slow += attempts[-1].verdict in OUT_OF_BOUNDS
            if attempts[-1].verdict in PLAIN_FAILURES:
                break
    return attempts


def smallest(attempts: Sequence[Attempt]) -> Attempt:
    return next(each for each in reversed(attempts) if each.verdict in PLAIN_FAILURES)


def is_steady(probe: Probe, failure: Attempt, passes: Sequence[Attempt]) -> bool:
    """Whether the failure recurs every time, and what passed still does.

    The first half exposes a program that seldom fails, the second one that seldom passes.
    """
    limits = probe.program.task.limits
    for run in range(_REPEATS):
        if run < 2:
            probe.program.restart()  # Some programs go by their process, or by its start.
        elif probe.spent:
            return True
        if probe.run(failure.question.input, limits).passed:
            return False
    again = passes[-_REPEATS // 2 :]
    return not any(probe.run(each.question.input).verdict in PLAIN_FAILURES for each in again)
