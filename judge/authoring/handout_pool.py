"""Make a handout's pool: it stands in for a lab's solution, generators, mistakes and pictures."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from judge.authoring.mistake_records import MistakeRecord, MistakeRecorder
from judge.bank.hooks import EXTRA_SECONDS, PICTURE, SMALLER, Hooks
from judge.bank.model import Entry, Input, Lab
from judge.bank.recipe.draw import small_inputs
from judge.course import pool
from judge.course.draw import generate, hidden_keys, is_large
from judge.course.group_hints import GroupHint, case_digest, input_from, read_group_hints
from judge.course.lab_files import mistake_files, mistake_name, read_hints, solution_files
from judge.errors import JudgeFault
from judge.grading.examination import Examiner
from judge.grading.pictures import draw_pictures
from judge.kinds import kind_of
from judge.kinds.base import Question
from judge.parallel import in_parallel
from judge.results import add_points
from judge.verify.draws import LabSetup
from judge.verify.proof import Tracker

DRAWN_INPUTS = 400
"""About so many, in 3 to 40 draws."""
_CHARACTERS_AN_ENTRY = 200_000
"""An entry of large inputs gets fewer draws, down to one."""
DESCENTS = 40
_KEPT_OF_A_DESCENT = 4
_MOST_STEPS = 60
_CHOICES_A_STEP = 12
_MOST_WAYS = 40
_ITEMS_A_WORKER = 200

Item = TypeVar("Item")
Done = TypeVar("Done")
Draws = list[list[Input]]


def draws_ahead(hooks: Hooks) -> list[Draws]:
    """For each entry, what a check may ask: nothing if it is hidden.

    The seeds are words, and those of grading are numbers, so their draws never coincide.
    """
    entries = hooks.lab.entries
    each = sum(len(e.names) * e.inputs_each for e in entries if not (e.hidden or e.fixed))
    seeds = [f"handout {n}" for n in range(min(40, max(3, DRAWN_INPUTS // (each or 1))))]
    return [[] if entry.hidden else _draws(hooks, entry, seeds) for entry in entries]


def _draws(hooks: Hooks, entry: Entry, seeds: list[str]) -> Draws:
    if entry.fixed:
        return [[fixed.input for fixed in entry.fixed]]
    hidden = hidden_keys(hooks.lab)
    draws = [generate(hooks, entry, seeds[0])]
    size = sum(len(given.key) for given in draws[0])
    draws += [generate(hooks, entry, seed) for seed in seeds[1 : _CHARACTERS_AN_ENTRY // size]]
    # A generator may hit on the input of a hidden case.
    others = [given for draw in draws for given in draw if given.key not in hidden]
    rng = random.Random(0)
    return [
        [rng.choice(others) if given.key in hidden else given for given in draw]
        for draw in (draws if others else ())
    ]


def descents(hooks: Hooks, drawn: list[Input]) -> Iterator[Input]:
    """Small inputs for mistakes that nobody foresaw: the recipes', and where `smaller` leads."""
    rng, hidden = random.Random(0), hidden_keys(hooks.lab)
    for function in hooks.lab.functions:
        yield from (each for each in small_inputs(hooks, function) if each.key not in hidden)
    for given in rng.sample(drawn, min(DESCENTS, len(drawn))):
        path = [given]
        while len(path) < _MOST_STEPS and (steps := _steps(hooks, path[-1], _CHOICES_A_STEP)):
            path.append(rng.choice(steps))
        yield from (each for each in path[-_KEPT_OF_A_DESCENT:] if each.key not in hidden)


def simplest_first(lab: Lab, questions: list[Question], jobs: int) -> list[Question]:
    """By length as text and then, as all boards are equally long, by the ways to be smaller."""
    keys = [question.input.key for question in questions]
    ways = _with_hooks(lab, _ways_to_be_smaller, [each.input for each in questions], jobs)
    ranked = sorted(zip(map(len, keys), ways, keys, questions, strict=True))
    return [question for *_rank, question in ranked]


def _ways_to_be_smaller(hooks: Hooks, given: Input) -> int:
    """They are only counted, so those of a hook are not checked."""
    with suppress(JudgeFault):
        if not hooks.find(SMALLER) or is_large(given):
            return len(_steps(hooks, given, _MOST_WAYS))
        made = hooks.call(SMALLER, given.as_case(), seconds=EXTRA_SECONDS)
        with hooks.guard(SMALLER, EXTRA_SECONDS):
            return sum(1 for _way in islice(made or (), _MOST_WAYS))
    return 0


def _with_hooks(
    lab: Lab, work: Callable[[Hooks, Item], Done], items: Sequence[Item], jobs: int
) -> list[Done]:
    jobs = min(jobs, 1 + len(items) // _ITEMS_A_WORKER)
    with in_parallel(partial(_open_hooks, lab, work), items, jobs) as done:
        return [*done]


@contextmanager
def _open_hooks(lab: Lab, work: Callable[[Hooks, Item], Done]) -> Iterator[Callable[[Item], Done]]:
    yield partial(work, Hooks(lab))


def _steps(hooks: Hooks, given: Input, most: int) -> list[Input]:
    if is_large(given):
        return []
    with suppress(JudgeFault):  # As in grading, a broken `smaller` costs only its own extra.
        return [*islice(kind_of(hooks.lab, given.function).simpler_inputs(hooks, given), most)]
    return []


class Pooled(Struct, frozen=True):
    files: dict[str, bytes]
    inputs: int


def make_pool(setup: LabSetup, draws: Sequence[Draws], jobs: int, track: Tracker) -> Pooled:
    """`draws` has an item for each entry of the bank, which is empty if that is withheld."""
    lab, mistakes = setup.lab, mistake_files(setup.lab)
    hooks = Hooks(lab)
    drawn = _answered(setup, [given for entry in draws for draw in entry for given in draw])
    # The reference may refuse part of what was drawn.
    draws = [[[drawn[given.key].input for given in draw] for draw in entry] for entry in draws]
    inputs = [given for entry in draws for draw in entry for given in draw]
    if solution_files(lab) or lab.interactor:
        recorder = MistakeRecorder(setup, _distinct(drawn))
        inputs += [*descents(hooks, inputs)]
        with in_parallel(recorder.open_shrinking, mistakes, jobs) as done:
            inputs += [given for found in track(done, len(mistakes)) for given in found]
    hints = read_group_hints(lab.folder)
    own = {given.key for given in inputs}
    derived = {given.key: given for given in _derived(setup, hints) if given.key not in own}
    questions = simplest_first(lab, _distinct(_answered(setup, [*inputs, *derived.values()])), jobs)
    with in_parallel(MistakeRecorder(setup, questions).open_recording, mistakes, jobs) as done:
        records = [*track(done, len(mistakes))]
    files = {
        pool.INPUTS: _inputs(lab, draws, questions, derived),
        pool.MISTAKES: _mistakes(lab, mistakes, records),
        pool.PICTURES: _pictures(lab, questions, records, jobs),
    }
    files |= {pool.GROUP_HINTS: _group_hints(lab, hints)} if hints else {}
    return Pooled({name: pool.packed(lines) for name, lines in files.items()}, len(questions))


def _answered(setup: LabSetup, inputs: list[Input]) -> dict[str, Question]:
    """By the key of the input as it was given."""
    with setup.runner() as runner:
        unique = {given.key: given for given in inputs}
        return dict(zip(unique, runner.questions([*unique.values()]), strict=True))


def _distinct(answered: dict[str, Question]) -> list[Question]:
    return [*{each.input.key: each for each in answered.values()}.values()]


def _derived(setup: LabSetup, hints: list[GroupHint]) -> Iterator[Input]:
    """Small inputs from the types, and those by which the hints for groups are recognised."""
    with setup.runner() as runner:
        examiner, drawn = Examiner(runner), cache(partial(runner.draw, 0))
        for function in setup.lab.functions:
            probes = examiner.probes(function)
            records = (each.behaviour for each in hints if each.behaviour.function == function)
            known = (probes.recorded(input_from(text)) for r in records for text in r.inputs)
            with suppress(JudgeFault):  # As in grading, a fault costs only this extra.
                if inputs := [*probes.derived(), *filter(None, known)]:
                    yield from examiner.settled(function, inputs, drawn())


def _group_hints(lab: Lab, hints: list[GroupHint]) -> Iterator[Any]:
    """Without the digests of hidden inputs, from which a short one could be found."""
    hidden = {case_digest(key) for key in hidden_keys(lab)}
    for hint in hints:
        cases = {key: does for key, does in hint.behaviour.cases.items() if key not in hidden}
        yield to_builtins(replace(hint, behaviour=replace(hint.behaviour, cases=cases)))


def _inputs(
    lab: Lab, draws: Sequence[Draws], questions: list[Question], derived: Iterable[str]
) -> Iterator[Any]:
    numbers = {question.input.key: number for number, question in enumerate(questions)}
    withheld = [entry for entry, own in zip(lab.entries, draws, strict=True) if not own]
    points = add_points(entry.points * len(entry.names) for entry in withheld)
    yield {
        "draws": [[[numbers[given.key] for given in draw] for draw in own] for own in draws if own],
        "withheld_points": points if withheld else None,
        "derived": sorted(numbers[key] for key in derived),
    }
    yield from (pool.input_line(q.input, q.expected, q.written, q.status) for q in questions)


def _mistakes(lab: Lab, files: list[Path], records: list[MistakeRecord]) -> Iterator[Any]:
    hints = read_hints(lab)
    for name, record in zip(map(mistake_name, files), records, strict=True):
        words = {"label": hints[name].label, "hint": hints[name].hint} if name in hints else {}
        yield {"name": name, **words, "does": record.does}


def _pictures(
    lab: Lab, questions: list[Question], records: list[MistakeRecord], jobs: int
) -> Iterator[Any]:
    """Of each input alone, and with each known wrong answer that changes the picture."""
    if f"{PICTURE.module}.py" in lab.shared or not (lab.folder / f"{PICTURE.module}.py").is_file():
        return
    wrong = (answer for each in records for answer in each.wrong_answers)
    wanted = {
        pool.scene(questions[number].input, actual): (number, actual)
        for number, actual in (*((number, None) for number in range(len(questions))), *wrong)
    }
    drawn = _with_hooks(
        lab, _drawn, [(questions[n], actual) for n, actual in wanted.values()], jobs
    )
    for (scene, (number, actual)), pictures in zip(wanted.items(), drawn, strict=True):
        if pictures and (actual is None or pictures != drawn[number]):
            yield scene, pictures


def _drawn(hooks: Hooks, answered: tuple[Question, Any]) -> list[Any]:
    """Each picture's caption and text, by language."""
    question, actual = answered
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
