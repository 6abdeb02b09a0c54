"""Ask a lab to draw the input that a program fails on."""

from copy import deepcopy
from typing import Any

import msgspec
from msgspec.structs import replace

from judge.bank.hooks import EXTRA_SECONDS, PICTURE
from judge.bank.model import Input
from judge.course.pool import pool_of
from judge.errors import JudgeFault
from judge.i18n import pick
from judge.lab import Picture, Shape
from judge.reports.explanation import Explainer
from judge.results import Observation, Result, lost_extra

_MOST_SHAPES = 20_000


def subject(result: Result) -> Observation | None:
    """The counterexample, or else the first failing case that the student may see."""
    failing = (case for case in result.cases if case.problem and not case.hidden)
    return result.counterexample or next((c for c in failing if c.verdict != "compile_error"), None)


def illustrate(explainer: Explainer, result: Result) -> tuple[Result, list[Picture]]:
    """The pictures, and the result with a note to the instructor if the hook failed."""
    seen = subject(result)
    if seen is None or seen.args is None:
        return result, []
    given, pool = Input(seen.function, seen.args), pool_of(explainer.lab)
    try:
        if pool and not explainer.hooks.find(PICTURE):
            stored = pool.pictures(given, seen.actual)
            return result, [
                Picture(pick(caption), 0, 0, (), pick(text)) for caption, text in stored
            ]
        return result, pictures_of(explainer, given, seen.expected, seen.actual)
    except JudgeFault as fault:
        return replace(result, notes=[*result.notes, lost_extra(fault)]), []


def pictures_of(explainer: Explainer, given: Input, expected: Any, actual: Any) -> list[Picture]:
    case, hooks = given.as_case(expected, actual=deepcopy(actual)), explainer.hooks
    made = hooks.call(PICTURE, case, explainer.say, seconds=EXTRA_SECONDS)
    with hooks.guard(PICTURE, EXTRA_SECONDS):
        return [_checked(picture) for picture in made or ()]


def _checked(picture: Picture) -> Picture:
    """Every field as its declared type, so that a page can always draw it."""
    if len(picture.shapes) > _MOST_SHAPES:
        raise ValueError(f"len(shapes) > {_MOST_SHAPES}")
    shapes = []
    for shape in picture.shapes:
        if not isinstance(shape, Shape):
            raise TypeError(repr(shape))
        shapes.append(msgspec.convert(msgspec.structs.asdict(shape), type(shape)))
    size = float(picture.width), float(picture.height)
    return Picture(str(picture.caption), *size, shapes, str(picture.text))
