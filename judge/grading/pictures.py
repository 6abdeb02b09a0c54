"""Have a lab draw the input that a program fails on, in every language."""

from copy import deepcopy
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from judge.audience import unsealed
from judge.bank.hooks import EXTRA_SECONDS, PICTURE, Hooks
from judge.bank.model import Function, Input, Setup
from judge.course.lab_files import read_messages, word
from judge.course.pool import pool_of
from judge.errors import JudgeFault
from judge.i18n import LANGUAGES, Text, speaking
from judge.lab import Picture
from judge.results import Observation, Result, lost_extra, with_counterexamples
from judge.text import one_line

_MOST_SHAPES = 20_000

Pictures = dict[str, list[Picture]]
"""By language."""


def with_pictures(hooks: Hooks, result: Result) -> Result:
    """The result with pictures of its main failure, or a note for staff if the hook failed.

    The main failure may be another once the sealed cases are shown, so that is drawn too.
    """
    try:
        if result.counterexamples:
            return with_counterexamples(result, lambda c: replace(c, pictures=_of(hooks, c)))
        main = {getattr(each.main_failure, "name", None) for each in (result, unsealed(result))}
        cases = [replace(c, pictures=_of(hooks, c)) if c.name in main else c for c in result.cases]
        return replace(result, cases=cases)
    except JudgeFault as fault:
        return replace(result, notes=[*result.notes, lost_extra(fault)])


def draw_pictures(hooks: Hooks, given: Input, expected: Any, actual: Any) -> Pictures:
    if not hooks.find(PICTURE):
        return {}
    messages = _messages(hooks)

    def say(key: str, /, **values: object) -> str:
        return one_line(word(messages, key, values))

    pictures = {}
    for code in LANGUAGES:
        with speaking(code):
            case = given.as_case(expected, actual=deepcopy(actual))
            made = hooks.call(PICTURE, case, say, seconds=EXTRA_SECONDS)
            with hooks.guard(PICTURE, EXTRA_SECONDS):
                pictures[code] = [_checked(picture) for picture in made or ()]
    return pictures


@lru_cache(16)
def _messages(hooks: Hooks) -> dict[str, Text]:
    return read_messages(hooks.lab)


def _of(hooks: Hooks, seen: Observation) -> Pictures:
    setup = Setup(tuple(seen.run.argv), seen.run.given) if seen.run else Setup()
    args = (seen.args or []) if seen.calls is None else [seen.args, seen.calls]
    given, pool = Input(seen.function, args, setup), pool_of(hooks.lab)
    if hooks.find(PICTURE):
        return draw_pictures(hooks, given, seen.expected, seen.actual)
    if pool and (stored := pool.pictures(given, seen.actual)):
        return {
            code: [Picture(caption[code], 0, 0, (), text[code]) for caption, text in stored]
            for code in LANGUAGES
        }
    return _of_nodes(hooks.lab.functions.get(seen.function), seen)


def _of_nodes(function: Function | None, seen: Observation) -> Pictures:
    if not (function and function.has_nodes and seen.args and not function.classes):
        return {}
    from judge.kinds.functions.drawing import pictures_of

    pictures = {}
    for code in LANGUAGES:
        with speaking(code):
            pictures[code] = [*map(_checked, pictures_of(function, seen))]
    return pictures


def _checked(picture: Picture) -> Picture:
    """The picture as it will be read back, so that a page can always draw it."""
    if len(picture.shapes) > _MOST_SHAPES:
        raise ValueError(f"len(shapes) > {_MOST_SHAPES}")
    size = float(picture.width), float(picture.height)
    plain = Picture(str(picture.caption), *size, [*picture.shapes], str(picture.text))
    return msgspec.json.decode(msgspec.json.encode(plain, enc_hook=float), type=Picture)
