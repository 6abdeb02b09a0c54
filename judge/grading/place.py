"""The place: where a small change is proven to cure a program."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from judge.grading.cure_search import CureSearch, Patched
from judge.grading.runner import DrawnCases, Runner, quick
from judge.grading.scoring import CaseRun, run_case
from judge.kinds.base import Judgement, Question
from judge.languages.failures import locate
from judge.languages.model import Code, Provided, Source, Unusable
from judge.languages.program import Program
from judge.languages.registry import language_of
from judge.languages.variants import Variants
from judge.results import Place, Spot

_MOST_CHARACTERS, _MOST_FILES = 20_000, 3
_PROBES_OF_A_RIGHT_FUNCTION = 6

Unscored = Callable[[str], Sequence[Question]]
"""Inputs of a function that carry no points, and that a student may see."""


class Cure(NamedTuple):
    """Of those in several files, the best has the least first two fields."""

    is_partial: bool
    rank: int
    place: Place


def own_sources(code: Code) -> list[Source]:
    """The student's files in which a change is looked for."""
    return [
        source
        for source in (code.main, *code.helpers)
        if not isinstance(source, Provided) and len(source.text) <= _MOST_CHARACTERS
        if source is code.main or language_of(source.name, headers=True)
    ][:_MOST_FILES]


class Placer:
    """Finds the place in one program. Hidden cases take part only in the proof."""

    def __init__(
        self,
        runner: Runner,
        program: Program,
        runs: Sequence[CaseRun],
        drawn: DrawnCases,
        probes: Unscored,
        further: Unscored,
    ) -> None:
        self._runner, self._program, self._runs, self._seed = runner, program, runs, drawn.seed
        self._probes, self._further = probes, further
        self._wrong = {_function(run) for run in runs if not run.passed}
        self._right = {_function(run) for run in runs} - self._wrong
        self._passed: set[str] = set()
        """The functions whose every case the latest proven code passes."""

    def place(self, variants: Variants, failures: dict[str, Judgement]) -> Cure | None:
        """The cure of the whole program or, failing that, of one function.

        `failures` has one for each wrong function that a student may see fail.
        """
        code, first = Patched.of(variants.source.text), None
        right = set(self._right)
        for function in (name for name in self._runner.lab.functions if name in failures):
            if function in right:
                continue
            search = self._search(variants, function, right)
            if cured := search.cure(code, self._asked(failures[function])):
                code, right = cured, self._passed
                if self._wrong <= right:
                    return Cure(False, code.rank, self._recorded(variants.source, code))
                place = replace(self._recorded(variants.source, code), function=function)
                first = first or Cure(True, code.rank, place)
            elif first:
                break
        return first

    def _asked(self, failure: Judgement) -> Judgement:
        """With its whole question, of which a kind may have kept only the part that is shown."""
        runner, given = self._runner, failure.question.input
        scored = (each for run in self._runs for each in run.case.questions if each.input == given)
        is_answered = given.key in runner.pool.small if runner.pool else runner.solutions
        question = next(scored, None) or (runner.question(given) if is_answered else None)
        return replace(failure, question=question or failure.question)

    def _search(self, variants: Variants, function: str, right: Collection[str]) -> CureSearch:
        probes = [*self._probes(function)]
        for other in sorted(right):
            own = self._probes(other)
            probes += own[:: 1 + len(own) // _PROBES_OF_A_RIGHT_FUNCTION]
        further = cache(partial(self._further, function))
        proves = partial(self._proves, variants.source, {function, *right})
        return CureSearch(self._runner, variants, probes, further, proves)

    def _proves(
        self, source: Source, needed: set[str], changed: Patched, unscored: Sequence[Question]
    ) -> bool:
        """Build and grade the changed code as a submission, under the lab's rules and limits."""
        runner = self._runner
        try:
            with runner.build(_with(self._program.code, source, changed)) as program:
                limits = program.task.limits
                for each in unscored:
                    in_cases = any(each in run.case.questions for run in self._runs)
                    if not (in_cases or runner.run(program, each, quick(limits)).passed):
                        return False
                failed: set[str] = set()
                for run in sorted(self._runs, key=lambda run: (run.passed, run.case.hidden)):
                    function = _function(run)
                    if function not in failed and not self._passes(program, run, needed):
                        if function in needed:
                            return False
                        failed.add(function)
        except Unusable:
            return False
        self._passed = (self._right | self._wrong) - failed
        return True

    def _passes(self, program: Program, run: CaseRun, needed: set[str]) -> bool:
        if _function(run) not in needed and run.shown.verdict == "time_limit":
            return False  # Its own search may find that it is cured.
        return run_case(self._runner, program, run.case, program.task.limits, self._seed).passed

    def _recorded(self, source: Source, cured: Patched) -> Place:
        from difflib import unified_diff

        spots = []
        for line, kind in sorted(cured.spots.items()):
            found = locate(self._program.code, source.name, line)
            spots.append(Spot(found["line"], kind, found["source"], found.get("cell")))
        before, after = (text.rstrip("\n").split("\n") for text in (source.text, cured.text))
        difference = [*unified_diff(before, after, n=0, lineterm="")][2:]
        return Place(
            file=source.name,
            lines=[spot.line for spot in spots],
            kind=spots[0].kind,
            spots=spots,
            change=[line for line in difference if not line.startswith("@@")],
            change_shown=self._runner.lab.feedback.change,
        )


def _function(run: CaseRun) -> str:
    return run.case.questions[0].input.function


def _with(code: Code, source: Source, changed: Patched) -> Code:
    """The code with one file changed."""
    origins = changed.origins
    cells = tuple((cell, 1 + sum(old < start for old in origins)) for cell, start in source.cells)
    new = replace(source, text=changed.text, cells=cells)
    helpers = tuple(new if each is source else each for each in code.helpers)
    return replace(code, main=new if code.main is source else code.main, helpers=helpers)
