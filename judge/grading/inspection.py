"""Look inside a wrong program: for the place of its fault, and at its run step by step."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from msgspec.structs import replace

from judge.bank.model import Input
from judge.course.draw import practice_inputs
from judge.grading.examination import Examiner
from judge.grading.place import Placer, own_sources
from judge.grading.runner import PLAIN_FAILURES, DrawnCases
from judge.grading.scoring import CaseRun
from judge.kinds import kind_named
from judge.kinds.base import Judgement, Question
from judge.languages.failures import locate
from judge.languages.program import Program
from judge.languages.variants import Variants, can_vary, variants_of
from judge.results import Result, TraceStep
from judge.values import clip

_MOST_INPUT_CHARACTERS = 2000
_MOST_PROBES, _MOST_FURTHER = 40, 40
_INSPECTED = (*PLAIN_FAILURES, "time_limit", "memory_limit", "output_limit")


class Inspector:
    """Inspects the programs of one lab, on one draw."""

    def __init__(self, examiner: Examiner, drawn: DrawnCases) -> None:
        self._examiner, self._runner, self._drawn = examiner, examiner.runner, drawn
        self._probes, self._further = cache(self._find_probes), cache(self._find_further)

    def inspected(
        self, result: Result, program: Program, runs: Sequence[CaseRun], found: Sequence[Judgement]
    ) -> Result:
        """The result with a place and steps. `found` are the counterexamples."""
        lab = self._runner.lab
        wanted = (lab.feedback.place or lab.feedback.steps) and kind_named(lab.kind).has_inputs
        if not (wanted and can_vary(program)) or lab.interactor:
            return result
        shown = [each for run in runs if not run.case.hidden for each in run.judgements]
        failures: dict[str, Judgement] = {}
        for each in (*found, *sorted(shown, key=lambda each: len(each.question.input.key))):
            if each.verdict in _INSPECTED and _is_plain(each.question.input):
                failures.setdefault(each.question.input.function, each)
        wrong = {run.shown.question.input.function for run in runs if not run.passed}
        placer = Placer(self._runner, program, runs, self._drawn, self._probes, self._further)
        failures, cures = {name: each for name, each in failures.items() if name in wrong}, []
        for source in own_sources(program.code) if failures else ():
            with variants_of(program, source, self._runner.sandbox) as variants:
                if lab.feedback.steps and not result.steps:
                    result = self._with_steps(result, variants, [*found, *_first_failure(runs)])
                if result.hints:  # The student has a next step already.
                    variants.most_builds = 1
                if lab.feedback.place and (cure := placer.place(variants, failures)):
                    cures.append(cure)
        self._runner.stop_reference()
        if not cures:
            return result
        is_partial, _rank, place = min(cures, key=lambda cure: cure[:2])
        return replace(result, **{"partial_place" if is_partial else "place": place})

    def _with_steps(
        self, result: Result, variants: Variants, failures: Sequence[Judgement]
    ) -> Result:
        """Those of the failure that a report shows first, now and once cases are unsealed."""
        first = result.main_failure
        if not first or (not result.counterexample and any(case.sealed for case in result.cases)):
            return result
        failure = next((j for j in failures if j.question.input.function == first.function), None)
        if not (failure and failure.verdict in _INSPECTED and _is_plain(failure.question.input)):
            return result
        steps = variants.trace(self._runner.steps(failure.question.input))
        ends_in_error = steps and steps[-1].raised not in ("", "SystemExit")
        if ends_in_error and not (failure.outcome.failure or failure.outcome.caught):
            return result  # The real run had no such error, as it had the real streams.
        located = (_located(step, variants) for step in steps)
        return replace(result, steps=[step for step in located if step.line])

    def _find_probes(self, function: str) -> list[Question]:
        fixed = (
            question.input
            for case in self._drawn.cases
            if not (case.hidden or case.generated)
            for question in case.questions
        )
        inputs = [*self._examiner.probes(function).inputs, *fixed]
        inputs = [given for given in inputs if given.function == function]
        return self._questions(function, inputs or self._drawn_anew(function), _MOST_PROBES)

    def _find_further(self, function: str) -> list[Question]:
        small = islice(self._examiner.probes(function).further(), _MOST_FURTHER)
        return self._questions(function, [*small, *self._drawn_anew(function)], 2 * _MOST_FURTHER)

    def _drawn_anew(self, function: str) -> list[Input]:
        """Inputs like the scored ones, which are the same for every seed."""
        most = _MOST_FURTHER * len(self._runner.lab.functions)
        inputs = islice(practice_inputs(self._runner.hooks, "place"), most)
        return [given for given in inputs if given.function == function]

    def _questions(self, function: str, inputs: Sequence[Input], most: int) -> list[Question]:
        """At most so many, of all sizes and smallest first."""
        unique = {given.key: given for given in inputs if _is_plain(given)}
        settled = self._examiner.settled(function, [*unique.values()], self._drawn)
        settled.sort(key=lambda given: self._runner.kind_of(given).size_of(given))
        spread = {at * len(settled) // most: None for at in range(most if settled else 0)}
        return self._runner.questions([settled[at] for at in spread])


def _is_plain(given: Input) -> bool:
    return not given.setup and len(given.key) <= _MOST_INPUT_CHARACTERS


def _first_failure(runs: Sequence[CaseRun]) -> list[Judgement]:
    failed = (run.shown for run in runs if not (run.passed or run.case.hidden))
    return [*islice((each for each in failed if each.verdict != "compile_error"), 1)]


def _located(step: TraceStep, variants: Variants) -> TraceStep:
    source = variants.source
    found = locate(variants.program.code, source.name, step.line)
    text = source.text.split("\n")[step.line - 1] if found else ""
    return replace(step, line=found.get("line", 0), cell=found.get("cell"), source=clip(text, 200))
