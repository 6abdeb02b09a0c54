"""Prove one lab, and record what was found."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from statistics import median
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Lab
from judge.bank.setup import as_bank_keys
from judge.course.lab_files import mistake_files, mistake_name, read_hints, solution_files
from judge.errors import JudgeFault
from judge.grading.runner import DrawnCases
from judge.intake.submission import read_course_program
from judge.kinds import kind_named, kind_of
from judge.languages.base import language
from judge.languages.model import Code
from judge.notes import Note
from judge.parallel import in_parallel
from judge.verify.draws import LabSetup, same_in_other_interpreters
from judge.verify.trials import Escapes, TrialSetup, WrongProgram

Tracker = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes on the items of a step, given how many there are; a progress bar does."""


class Escape(Struct, frozen=True, kw_only=True):
    """A mutant that got full marks in some draws, and an input that shows it to be wrong."""

    file: str
    line: int
    change: str
    passes: int
    draws: int
    allowed: bool
    """It passes more rarely than the bank's `mutant_pass_rate`."""
    case: dict[str, Any]
    """The keys of a case in the bank that would catch it."""


class Proof(Struct, frozen=True, kw_only=True):
    lab: str
    seeds: int
    holes: list[Note]
    finished: bool = False
    """False if the draws could not be made, so that no wrong program was tried."""
    references: int = 0
    slowest_seconds: float = 0
    constant_points: float | None = None
    """None where a constant is the right answer."""
    mistakes: int = 0
    without_hint: list[str] = []
    mutants: int = 0
    equivalent: int = 0
    """Mutants that no input was found to tell from the reference."""
    escapes: list[Escape] = []
    unnoticed: list[str] = []
    """Of a suite, those mutants in words. Only a person can tell whether one is wrong."""

    @property
    def proven(self) -> bool:
        return not self.holes and all(escape.allowed for escape in self.escapes)


def prove(setup: LabSetup, seeds: range, jobs: int, track: Tracker) -> Proof:
    lab = setup.lab
    hints = read_hints(lab)
    with in_parallel(setup.open, seeds, jobs) as done:
        checked = list(track(done, len(seeds)))
    holes = _first_of_each(hole for each in checked for hole in each.holes)
    proof = Proof(lab=lab.id, seeds=len(seeds), holes=holes)
    draws = [each.drawn for each in checked]
    if any(drawn.fault for drawn in draws):
        return proof
    if not same_in_other_interpreters(setup.course, lab, seeds[0]):
        holes.append(Note("not_repeatable_elsewhere"))
    holes += _check_smaller(lab, draws[0])
    constants = [each.constant_points for each in checked if each.constant_points is not None]
    slowest = [each.slowest_seconds for each in checked]
    programs = [*_wrong_programs(lab)]
    with in_parallel(TrialSetup(setup, draws, median(slowest)).open, programs, jobs) as done:
        tried = list(zip(programs, track(done, len(programs)), strict=True))
    holes += [hole for wrong, escapes in tried for hole in _mistake_holes(wrong, escapes)]
    # A mutant that does not compile says nothing of the cases.
    of_mutants = [(w.mutant, each) for w, each in tried if w.mutant and not each.unusable]
    mistakes = sum(not wrong.mutant for wrong in programs)
    return replace(
        proof,
        holes=_first_of_each(holes),
        finished=True,
        references=len(solution_files(lab)),
        slowest_seconds=max(slowest),
        constant_points=max(constants, default=None),
        mistakes=mistakes,
        without_hint=sorted({*map(mistake_name, mistake_files(lab))} - hints.keys()),
        mutants=len(of_mutants),
        equivalent=sum(bool(each.seeds) and not each.witness for _mutant, each in of_mutants),
        unnoticed=[
            f"{programs[-1].name}:{mutant.line}: {mutant.before}  →  {mutant.after}"
            for mutant, each in of_mutants
            if each.seeds and not kind_named(lab.kind).has_inputs
        ],
        escapes=[
            Escape(
                change=f"{mutant.before}  →  {mutant.after}",
                file=programs[-1].name,
                line=mutant.line,
                passes=len(escapes.seeds),
                draws=escapes.draws,
                allowed=len(escapes.seeds) < lab.mutant_pass_rate * escapes.draws,
                case=kind_of(lab, witness.input.function).bank_case(witness)
                | as_bank_keys(witness.input.setup),
            )
            for mutant, escapes in of_mutants
            if (witness := escapes.witness)
        ],
    )


def _wrong_programs(lab: Lab) -> Iterator[WrongProgram]:
    for file in mistake_files(lab):
        yield WrongProgram(file.name, read_course_program(file, lab).code)
    for file in solution_files(lab)[:1]:
        code = read_course_program(file, lab).code
        if isinstance(code, Code) and kind_named(lab.kind).has_mutants:
            for mutant in language(code.language).mutants(code.main):
                yield WrongProgram(
                    file.name, replace(code, main=replace(code.main, text=mutant.text)), mutant
                )


def _mistake_holes(wrong: WrongProgram, escapes: Escapes) -> Iterator[Note]:
    if wrong.mutant:
        return
    if problem := escapes.unusable:
        yield Note("mistake_unusable", {"file": wrong.name} | problem.as_cause())
    elif escapes.seeds:
        counts = {"passes": len(escapes.seeds), "draws": escapes.draws, "seed": escapes.seeds[0]}
        yield Note("mistake_escapes", {"file": wrong.name} | counts)


def _check_smaller(lab: Lab, drawn: DrawnCases) -> list[Note]:
    hooks = Hooks(lab)
    try:
        for case in drawn.cases:
            given = case.questions[0].input
            list(islice(kind_of(hooks.lab, given.function).simpler_inputs(hooks, given), 20))
    except JudgeFault as fault:
        return [Note.of(fault)]
    return []


def _first_of_each(holes: Iterable[Note]) -> list[Note]:
    """A hole that recurs from seed to seed is told once."""
    first: dict[tuple[object, ...], Note] = {}
    for hole in holes:
        first.setdefault((hole.code, hole.params.get("file"), hole.params.get("case")), hole)
    return list(first.values())
