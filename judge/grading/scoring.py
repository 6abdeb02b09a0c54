"""How a score is computed.

An input earns credit 1 if it passes, and otherwise what a checker gives it, which is mostly 0.
A case has the credit of its worst input, and earns that share of its points unless its group
says otherwise.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, islice

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab, case_name
from judge.grading.runner import DrawnCase, DrawnCases, Runner
from judge.kinds import kind_named
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.notes import Note
from judge.sandbox.model import Limits

ENDLESS_LIMITS = 16
"""What one function may spend on inputs that run out of time, as a multiple of the limit."""
_GLANCE, _SHORT_TRY = 0.02, 0.1
"""Shares of the limit."""
_LEAST_SECONDS = 0.01


class CaseRun(Struct, frozen=True):
    """A case and the judgement on each of its inputs, up to the first that earns nothing."""

    case: DrawnCase
    judgements: tuple[Judgement, ...]

    @property
    def passed(self) -> bool:
        return all(judgement.passed for judgement in self.judgements)

    @property
    def out_of_time(self) -> bool:
        return self.judgements[-1].verdict == "time_limit"

    @property
    def shown(self) -> Judgement:
        """The first of those with the least credit."""
        return min(self.judgements, key=lambda judgement: judgement.credit)


def earned(lab: Lab, credits: Mapping[str, float]) -> dict[str, float]:
    """The points of each of these cases, given its credit. Both are by the case's name."""
    entries = {case_name(title): entry for entry in lab.entries for title in entry.names}
    worst: dict[str, float] = {}
    for name, credit in credits.items():
        worst[entries[name].group] = min(credit, worst.get(entries[name].group, 1))
    points = {}
    for name, credit in credits.items():
        entry = entries[name]
        score = lab.groups[entry.group].score if entry.group else "share"
        least = worst[entry.group]
        share = {"share": credit, "worst": least, "all": int(least)}[score]
        points[name] = entry.points if share == 1 else round(entry.points * share, 12) or 0
    return points


def run_case(
    runner: Runner,
    program: Program,
    case: DrawnCase,
    limits: Limits,
    seed: int,
    known: Iterable[Judgement] = (),
) -> CaseRun:
    """Run a case's inputs, but for the first whose judgements are `known`."""
    program.admit(case.hidden)
    judgements, known = list[Judgement](), iter(known)
    for index, question in enumerate(case.questions):
        judgement, was_used = next(known, None), True
        if judgement is None:
            was_used = program.is_used
            judgement = runner.run(program, question, limits, nonce_of(seed, case, index))
        if was_used and judgement.verdict in program.doubted_verdicts:
            program.restart()
            judgement = runner.run(program, question, limits, nonce_of(seed, case, index))
        judgements.append(judgement)
        if not judgement.credit:
            break
    return CaseRun(case, tuple(judgements))


def nonce_of(seed: int, case: DrawnCase, index: int) -> int:
    """What seeds a program's random numbers on one input."""
    return int.from_bytes(f"{seed}/{case.name}/{index}".encode(), "big")


def _run_ahead(
    runner: Runner, program: Program, drawn: DrawnCases
) -> Iterator[tuple[DrawnCase, Iterator[Judgement]]]:
    """Each case, with what a batch gave for its inputs. No batch mixes hidden and visible ones."""
    for hidden, alike in groupby(drawn.cases, lambda case: case.hidden):
        cases = [*alike]
        questions = [question for case in cases for question in case.questions]
        nonces = [nonce_of(drawn.seed, c, at) for c in cases for at in range(len(c.questions))]
        program.admit(hidden)
        outcomes = iter(runner.run_together(program, questions, program.task.limits, nonces))
        for case in cases:
            judged = map(runner.judge, case.questions, [*islice(outcomes, len(case.questions))])
            yield case, (runner.told(program, judgement) for judgement in judged)


def run_cases(runner: Runner, program: Program, drawn: DrawnCases) -> list[CaseRun]:
    """Run every case, under the lab's limits until its function has once run out of time.

    A function that never does so, as a right one, is thus never cut short. After that its cases
    get a glance, and those that need more are tried again, smallest first, within an allowance.
    """
    full, runs = program.task.limits, list[CaseRun]()
    slow: dict[str, list[int]] = {}
    in_full = kind_named(runner.lab.kind).timeouts_in_full
    for case, known in _run_ahead(runner, program, drawn):
        function = case.questions[0].input.function
        limits = _share(full, _glance(drawn)) if len(slow.get(function, ())) >= in_full else full
        runs.append(run_case(runner, program, case, limits, drawn.seed, known))
        if runs[-1].out_of_time:
            slow.setdefault(function, []).append(len(runs) - 1)
    for function, glanced in ((name, found[in_full:]) for name, found in slow.items()):
        own = (run for run in runs if run.case.questions[0].input.function == function)
        has_ended = any(run.judgements[0].verdict != "time_limit" for run in own)
        again = _tried_again(runner, program, [runs[at] for at in glanced], has_ended, drawn)
        for at, run in zip(glanced, again, strict=True):
            runs[at] = run
    program.admit(hidden=False)
    return runs


def _tried_again(
    runner: Runner, program: Program, glanced: list[CaseRun], has_ended: bool, drawn: DrawnCases
) -> list[CaseRun]:
    """One function's cases that needed more than a glance, each with the most that it got."""
    full, runs = program.task.limits, [*glanced]
    got = [_glance(drawn)] * len(runs)
    left = ENDLESS_LIMITS - 1 - sum(got)

    def smallest_first(share: float) -> list[int]:
        waiting = {at: run for at, run in enumerate(runs) if run.out_of_time and got[at] < share}
        inputs = {at: run.judgements[-1].question.input for at, run in waiting.items()}
        return sorted(inputs, key=lambda at: runner.kind_of(inputs[at]).size_of(inputs[at]))

    def again(at: int, share: float) -> None:
        nonlocal left
        limits, done = _share(full, share), runs[at].judgements[:-1]
        runs[at] = run_case(runner, program, runs[at].case, limits, drawn.seed, done)
        got[at] = share
        left -= share if runs[at].out_of_time else 0

    for at in () if has_ended else smallest_first(1)[:1]:
        again(at, 1)
        has_ended = runs[at].judgements[0].verdict != "time_limit"
    for share in (_SHORT_TRY, 1) if has_ended else ():
        for at in smallest_first(share):
            if left >= share:
                again(at, share)
    return [
        _cut_short(run) if run.out_of_time and share < 1 else run
        for run, share in zip(runs, got, strict=True)
    ]


def _glance(drawn: DrawnCases) -> float:
    """The share of the limit for one, such that all of them together take at most the limit."""
    return min(_GLANCE, 1 / len(drawn.cases))


def _share(full: Limits, share: float) -> Limits:
    if share == 1:
        return full
    seconds = max(_LEAST_SECONDS, share * full.cpu_seconds)
    return replace(full, cpu_seconds=seconds, sleep_seconds=min(seconds, full.sleep_seconds))


def _cut_short(run: CaseRun) -> CaseRun:
    """The run, saying that it did not get the lab's limit."""
    *before, last = run.judgements
    params = last.problem.params if last.problem else {}
    return CaseRun(run.case, (*before, replace(last, problem=Note("cut_short", params))))
