"""Prove one lab."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from statistics import median
from typing import Any

from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Lab
from judge.course.lab_files import mistake_files, mistake_name, read_hints, solution_files
from judge.errors import JudgeFault
from judge.grading.examiner import Paper
from judge.grading.shrink import simpler_inputs
from judge.grading.verify.draws import Bench, same_in_other_interpreters
from judge.grading.verify.mutants import mutants
from judge.grading.verify.suspects import Escapes, Lineup, Suspect
from judge.intake.submission import read_alone
from judge.languages.model import Code
from judge.parallel import in_parallel
from judge.proofs import Escape, Proof
from judge.results import Note

Tracker = Callable[[Iterable[Any], int], Iterable[Any]]
"""Passes on the items of a step, given how many there are; a progress bar does."""


def prove(bench: Bench, seeds: range, jobs: int, track: Tracker) -> Proof:
    lab = bench.lab
    hints = read_hints(lab)
    with in_parallel(bench.open, seeds, jobs) as done:
        checked = list(track(done, len(seeds)))
    holes = _first_of_each(hole for each in checked for hole in each.holes)
    proof = Proof(lab=lab.id, seeds=len(seeds), holes=holes)
    papers = [each.paper for each in checked]
    if any(paper.fault for paper in papers):
        return proof
    if not same_in_other_interpreters(bench.course, lab, seeds[0]):
        holes.append(Note("not_repeatable_elsewhere"))
    holes += _check_smaller(lab, papers[0])
    slowest = [each.slowest_seconds for each in checked]
    suspects = [*_suspects(lab)]
    with in_parallel(Lineup(bench, papers, median(slowest)).open, suspects, jobs) as hearings:
        heard = list(zip(suspects, track(hearings, len(suspects)), strict=True))
    holes += [hole for suspect, escapes in heard for hole in _mistake_holes(suspect, escapes)]
    of_mutants = [(suspect.mutant, escapes) for suspect, escapes in heard if suspect.mutant]
    return replace(
        proof,
        holes=_first_of_each(holes),
        finished=True,
        references=len(solution_files(lab)),
        slowest_seconds=max(slowest),
        constant_points=max(each.constant_points for each in checked),
        mistakes=len(heard) - len(of_mutants),
        without_hint=sorted({*map(mistake_name, mistake_files(lab))} - hints.keys()),
        mutants=len(of_mutants),
        equivalent=sum(bool(each.seeds) and not each.witness for _mutant, each in of_mutants),
        escapes=[
            Escape(
                change=f"{mutant.before}  →  {mutant.after}",
                line=mutant.line,
                passes=len(escapes.seeds),
                draws=escapes.draws,
                allowed=len(escapes.seeds) < lab.mutant_pass_rate * escapes.draws,
                function=witness.input.function,
                args=witness.input.args,
                expected=witness.expected,
            )
            for mutant, escapes in of_mutants
            if (witness := escapes.witness)
        ],
    )


def _suspects(lab: Lab) -> Iterator[Suspect]:
    for file in mistake_files(lab):
        yield Suspect(file.name, read_alone(file).code)
    for file in solution_files(lab)[:1]:
        code = read_alone(file).code
        if isinstance(code, Code) and file.suffix == ".py":
            for mutant in mutants(code.main.text):
                yield Suspect(
                    file.name, replace(code, main=replace(code.main, text=mutant.text)), mutant
                )


def _mistake_holes(suspect: Suspect, escapes: Escapes) -> Iterator[Note]:
    if suspect.mutant:
        return
    if problem := escapes.unusable:
        yield Note("mistake_unusable", {"file": suspect.name} | problem.as_cause())
    elif escapes.seeds:
        counts = {"passes": len(escapes.seeds), "draws": escapes.draws, "seed": escapes.seeds[0]}
        yield Note("mistake_escapes", {"file": suspect.name} | counts)


def _check_smaller(lab: Lab, paper: Paper) -> list[Note]:
    hooks = Hooks(lab)
    try:
        for case in paper.cases:
            list(islice(simpler_inputs(hooks, case.questions[0].input), 20))
    except JudgeFault as fault:
        return [Note.of(fault)]
    return []


def _first_of_each(holes: Iterable[Note]) -> list[Note]:
    """A hole that recurs from seed to seed is told once."""
    first: dict[tuple[object, ...], Note] = {}
    for hole in holes:
        first.setdefault((hole.code, hole.params.get("file"), hole.params.get("case")), hole)
    return list(first.values())
