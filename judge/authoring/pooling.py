"""Make the files that stand in for a lab's solution, generators, mistakes and pictures."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.authoring.mistake_records import MistakeRecord, MistakeRecorder
from judge.authoring.sampling import Draws, descents, simplest_first
from judge.bank.hooks import PICTURE, Hooks
from judge.bank.model import Input, Lab
from judge.course import pool
from judge.course.lab_files import mistake_files, mistake_name, read_hints, solution_files
from judge.errors import JudgeFault
from judge.grading.pictures import draw_pictures
from judge.grading.verify.draws import LabSetup
from judge.kinds.base import Question
from judge.parallel import in_parallel
from judge.results import add_points

Track = Callable[[Iterable[Any], int], Iterable[Any]]


class Pooled(Struct, frozen=True):
    files: dict[str, bytes]
    inputs: int


def make_pool(setup: LabSetup, draws: Sequence[Draws], jobs: int, track: Track) -> Pooled:
    """`draws` has an item for each entry of the bank, which is empty if that is withheld."""
    lab, mistakes = setup.lab, mistake_files(setup.lab)
    hooks = Hooks(lab)
    inputs = [given for entry in draws for draw in entry for given in draw]
    if solution_files(lab):
        recorder = MistakeRecorder(setup, _answered(setup, inputs))
        inputs += [*descents(hooks, inputs)]
        with in_parallel(recorder.open_shrinking, mistakes, jobs) as done:
            inputs += [given for found in track(done, len(mistakes)) for given in found]
    questions = _answered(setup, simplest_first(hooks, inputs))
    with in_parallel(MistakeRecorder(setup, questions).open_recording, mistakes, jobs) as done:
        records = [*track(done, len(mistakes))]
    files = {
        pool.INPUTS: _inputs(lab, draws, questions),
        pool.MISTAKES: _mistakes(lab, mistakes, records),
        pool.PICTURES: _pictures(lab, questions, records),
    }
    return Pooled({name: pool.packed(lines) for name, lines in files.items()}, len(questions))


def _answered(setup: LabSetup, inputs: list[Input]) -> list[Question]:
    with setup.runner() as runner:
        return [*map(runner.question, {given.key: given for given in inputs}.values())]


def _inputs(lab: Lab, draws: Sequence[Draws], questions: list[Question]) -> Iterator[Any]:
    numbers = {question.input.key: number for number, question in enumerate(questions)}
    withheld = [entry for entry, own in zip(lab.entries, draws, strict=True) if not own]
    points = add_points(entry.points * len(entry.names) for entry in withheld)
    yield {
        "draws": [[[numbers[given.key] for given in draw] for draw in own] for own in draws if own],
        "withheld_points": points if withheld else None,
    }
    yield from (pool.input_line(question.input, question.expected) for question in questions)


def _mistakes(lab: Lab, files: list[Path], records: list[MistakeRecord]) -> Iterator[Any]:
    hints = read_hints(lab)
    for name, record in zip(map(mistake_name, files), records, strict=True):
        words = {"label": hints[name].label, "hint": hints[name].hint} if name in hints else {}
        yield {"name": name, **words, "does": record.does}


def _pictures(lab: Lab, questions: list[Question], records: list[MistakeRecord]) -> Iterator[Any]:
    """Of each input alone, and with each known wrong answer that changes the picture."""
    hooks = Hooks(lab)
    if f"{PICTURE.module}.py" in lab.shared:
        return
    plain = [_drawn(hooks, question, None) for question in questions]
    scenes = {pool.scene(q.input, None): each for q, each in zip(questions, plain, strict=True)}
    for number, actual in (answer for each in records for answer in each.wrong_answers):
        if (drawn := _drawn(hooks, questions[number], actual)) != plain[number]:
            scenes[pool.scene(questions[number].input, actual)] = drawn
    yield from (item for item in scenes.items() if item[1])


def _drawn(hooks: Hooks, question: Question, actual: Any) -> list[Any]:
    """Each picture's caption and text, by language."""
    with suppress(JudgeFault):  # As in grading, a broken picture costs only itself.
        pictures = draw_pictures(hooks, question.input, question.expected, actual)
        return [
            [
                {code: each.caption for code, each in zip(pictures, same, strict=True)},
                {code: each.text for code, each in zip(pictures, same, strict=True)},
            ]
            for same in zip(*pictures.values(), strict=False)
        ]
    return []
