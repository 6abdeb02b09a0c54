"""How a score is computed: a case earns its points when every one of its inputs passes."""

from msgspec import Struct
from msgspec.structs import replace

from judge.grading.runner import DrawnCase, DrawnCases, Runner
from judge.kinds.base import Judgement
from judge.languages.program import Program
from judge.sandbox.model import Limits

ENDLESS_LIMITS = 13
"""All that a function which has never ended may cost, as a multiple of the CPU limit."""
_SHORT_TRY = 0.1


class CaseRun(Struct, frozen=True):
    """A case and the judgement on each of its inputs, up to the first that fails."""

    case: DrawnCase
    judgements: tuple[Judgement, ...]

    @property
    def passed(self) -> bool:
        return self.judgements[-1].passed

    @property
    def shown(self) -> Judgement:
        return self.judgements[0 if self.passed else -1]


def run_case(
    runner: Runner,
    program: Program,
    case: DrawnCase,
    limits: Limits,
    seed: int,
    before_hidden: bool = False,
) -> CaseRun:
    judgements = []
    for index, question in enumerate(case.questions):
        nonce = int.from_bytes(f"{seed}/{case.name}/{index}".encode(), "big")
        judgements.append(runner.run(program, question, limits, nonce))
        if not judgements[-1].passed:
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
