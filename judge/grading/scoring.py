"""How a score is computed: a case earns its points when every one of its inputs passes."""

from msgspec import Struct
from msgspec.structs import replace

from judge.grading.examiner import Examiner, Paper, PaperCase
from judge.grading.marking import Attempt
from judge.languages.program import Program
from judge.sandbox.model import Limits

ENDLESS_LIMITS = 13
"""All that a function which has never ended may cost, as a multiple of the CPU limit."""
_SHORT_TRY = 0.1


class Sitting(Struct, frozen=True):
    """A case and its attempts, which stop at the first that fails."""

    case: PaperCase
    attempts: tuple[Attempt, ...]

    @property
    def passed(self) -> bool:
        return self.attempts[-1].passed

    @property
    def shown(self) -> Attempt:
        return self.attempts[0 if self.passed else -1]


def sit_case(
    examiner: Examiner,
    program: Program,
    case: PaperCase,
    limits: Limits,
    seed: int,
    before_hidden: bool = False,
) -> Sitting:
    attempts = []
    for index, question in enumerate(case.questions):
        nonce = int.from_bytes(f"{seed}/{case.name}/{index}".encode(), "big")
        attempts.append(examiner.attempt(program, question, limits, nonce))
        if not attempts[-1].passed:
            break
    # A process that has seen a hidden input must not run a case whose output is shown.
    if program.process_per_case or (case.hidden and not before_hidden):
        program.restart()
    return Sitting(case, tuple(attempts))


def sit_paper(examiner: Examiner, program: Program, paper: Paper) -> list[Sitting]:
    """Every case under the lab's limits, but for a function that never ends on any input.

    Once that has used up its allowance, its other cases get a short try. If it ends on one of
    them, those that were cut short are run again in full, so only the endless lose by this.
    """
    full = program.task.limits
    short = _SHORT_TRY * full.cpu_seconds
    allowance = ENDLESS_LIMITS * full.cpu_seconds - program.wasted_seconds
    ended: set[str] = set()
    sittings: list[Sitting] = []
    cut = []
    for index, case in enumerate(paper.cases):
        function, limits = case.questions[0].input.function, full
        if index and function not in ended:
            most = max(short, allowance - short * (len(paper.cases) - index - 1))
            cpu, sleep = min(most, full.cpu_seconds), min(most, full.sleep_seconds)
            limits = replace(full, cpu_seconds=cpu, sleep_seconds=sleep)
        before_hidden = any(each.hidden for each in paper.cases[index + 1 : index + 2])
        sittings.append(sit_case(examiner, program, case, limits, paper.seed, before_hidden))
        first, last = sittings[-1].attempts[0], sittings[-1].attempts[-1]
        if first.verdict == "time_limit":
            allowance -= first.seconds
        else:
            ended.add(function)
        if last.verdict == "time_limit" and limits != full:
            cut.append((index, function))
    for index, function in cut:
        if function in ended:
            sittings[index] = sit_case(examiner, program, paper.cases[index], full, paper.seed)
    return sittings
