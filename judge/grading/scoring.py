"""How a score is computed.

An input earns credit 1 if it passes, and otherwise what a checker gives it, which is mostly 0.
A case has the credit of its worst input, and earns that share of its points unless its group
says otherwise.
"""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab, case_name
from judge.grading.runner import DrawnCase, DrawnCases, Runner
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.sandbox.model import Limits

ENDLESS_LIMITS = 13
"""All that a function which has never ended may cost, as a multiple of the CPU limit."""
_SHORT_TRY = 0.1


class CaseRun(Struct, frozen=True):
    """A case and the judgement on each of its inputs, up to the first that earns nothing."""

    case: DrawnCase
    judgements: tuple[Judgement, ...]

    @property
    def passed(self) -> bool:
        return all(judgement.passed for judgement in self.judgements)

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
    before_hidden: bool = False,
) -> CaseRun:
    judgements = runner.pass_together(program, case.questions, limits)
    for index, question in enumerate(() if judgements else case.questions):
        nonce = int.from_bytes(f"{seed}/{case.name}/{index}".encode(), "big")
        judgements.append(runner.run(program, question, limits, nonce))
        if not judgements[-1].credit:
            break
    # A process that has seen a hidden input must not run a case whose output is shown.
    if program.process_per_case or (case.hidden and not before_hidden):
        program.restart()
    return CaseRun(case, tuple(judgements))


def run_cases(runner: Runner, program: Program, drawn: DrawnCases) -> list[CaseRun]:
    """Run every case under the lab's limits, but for a function that never ends on any input.

    Once that has used up its allowance, its other cases get a short try. If it ends on one of
    them, those that were cut short are run again in full, so only the endless lose by this.
    """
    full = program.task.limits
    short = _SHORT_TRY * full.cpu_seconds
    allowance = ENDLESS_LIMITS * full.cpu_seconds - program.wasted_seconds
    ended: set[str] = set()
    runs: list[CaseRun] = []
    cut = []
    for index, case in enumerate(drawn.cases):
        function, limits = case.questions[0].input.function, full
        if index and function not in ended:
            most = max(short, allowance - short * (len(drawn.cases) - index - 1))
            cpu, sleep = min(most, full.cpu_seconds), min(most, full.sleep_seconds)
            limits = replace(full, cpu_seconds=cpu, sleep_seconds=sleep)
        before_hidden = any(each.hidden for each in drawn.cases[index + 1 : index + 2])
        runs.append(run_case(runner, program, case, limits, drawn.seed, before_hidden))
        first, last = runs[-1].judgements[0], runs[-1].judgements[-1]
        if first.verdict == "time_limit":
            allowance -= first.seconds
        else:
            ended.add(function)
        if last.verdict == "time_limit" and limits != full:
            cut.append((index, function))
    for index, function in cut:
        if function in ended:
            runs[index] = run_case(runner, program, drawn.cases[index], full, drawn.seed)
    return runs
