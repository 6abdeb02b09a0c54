"""Make the files that stand in for a lab's solution, generators, mistakes and pictures."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.authoring.rehearsal import Rehearsal, Stage
from judge.authoring.sampling import Draws, descents, simplest_first
from judge.bank.hooks import PICTURE, Hooks
from judge.bank.model import Input, Lab
from judge.course import pool
from judge.course.lab_files import mistake_files, mistake_name, read_hints, solution_files
from judge.errors import JudgeFault
from judge.grading.marking import Question
from judge.grading.verify.draws import Bench
from judge.i18n import LANGUAGES, speaking
from judge.parallel import in_parallel
from judge.reports.explanation import Explainer
from judge.reports.pictures import pictures_of
from judge.results import add_points

Track = Callable[[Iterable[Any], int], Iterable[Any]]


class Pooled(Struct, frozen=True):
    files: dict[str, bytes]
    inputs: int


def make_pool(bench: Bench, draws: Sequence[Draws], jobs: int, track: Track) -> Pooled:
    """`draws` has an item for each entry of the bank, which is empty if that is withheld."""
    lab, mistakes = bench.lab, mistake_files(bench.lab)
    hooks = Hooks(lab)
    inputs = [given for entry in draws for draw in entry for given in draw]
    if solution_files(lab):
        stage = Stage(bench, _answered(bench, inputs))
        inputs += [*descents(hooks, inputs)]
        with in_parallel(stage.open_shrinking, mistakes, jobs) as done:
            inputs += [given for found in track(done, len(mistakes)) for given in found]
    questions = _answered(bench, simplest_first(hooks, inputs))
    with in_parallel(Stage(bench, questions).open_recording, mistakes, jobs) as done:
        rehearsals = [*track(done, len(mistakes))]
    files = {
        pool.INPUTS: _inputs(lab, draws, questions),
        pool.MISTAKES: _mistakes(lab, mistakes, rehearsals),
        pool.PICTURES: _pictures(lab, questions, rehearsals),
    }
    return Pooled({name: pool.packed(lines) for name, lines in files.items()}, len(questions))


def _answered(bench: Bench, inputs: list[Input]) -> list[Question]:
    with bench.examiner() as examiner:
        return [*map(examiner.question, {given.key: given for given in inputs}.values())]


def _inputs(lab: Lab, draws: Sequence[Draws], questions: list[Question]) -> Iterator[Any]:
    numbers = {question.input.key: number for number, question in enumerate(questions)}
    withheld = [entry for entry, own in zip(lab.entries, draws, strict=True) if not own]
    points = add_points(entry.points * len(entry.names) for entry in withheld)
    yield {
        "draws": [[[numbers[given.key] for given in draw] for draw in own] for own in draws if own],
        "withheld_points": points if withheld else None,
    }
    yield from (pool.input_line(question.input, question.expected) for question in questions)


def _mistakes(lab: Lab, files: list[Path], rehearsals: list[Rehearsal]) -> Iterator[Any]:
    hints = read_hints(lab)
    for name, rehearsal in zip(map(mistake_name, files), rehearsals, strict=True):
        words = {"label": hints[name].label, "hint": hints[name].hint} if name in hints else {}
        yield {"name": name, **words, "does": rehearsal.does}


def _pictures(lab: Lab, questions: list[Question], rehearsals: list[Rehearsal]) -> Iterator[Any]:
    """Of each input alone, and with each known wrong answer that changes the picture."""
    explainer = Explainer(lab)
    if f"{PICTURE.module}.py" in lab.shared:
        return
    plain = [_drawn(explainer, question, None) for question in questions]
    scenes = {pool.scene(q.input, None): each for q, each in zip(questions, plain, strict=True)}
    for number, actual in (answer for each in rehearsals for answer in each.wrong_answers):
        if (drawn := _drawn(explainer, questions[number], actual)) != plain[number]:
            scenes[pool.scene(questions[number].input, actual)] = drawn
    yield from (item for item in scenes.items() if item[1])


def _drawn(explainer: Explainer, question: Question, actual: Any) -> list[Any]:
    by_language = []
    with suppress(JudgeFault):  # As in grading, a broken picture costs only itself.
        for code in LANGUAGES:
            with speaking(code):
                by_language.append(
                    pictures_of(explainer, question.input, question.expected, actual)
                )
        return [
            [
                {code: each.caption for code, each in zip(LANGUAGES, same, strict=True)},
                {code: each.text for code, each in zip(LANGUAGES, same, strict=True)},
            ]
            for same in zip(*by_language, strict=False)
        ]
    return []
