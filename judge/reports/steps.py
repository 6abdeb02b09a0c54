"""A run step by step: as rows for a table, and as the frames of a stepper."""

from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from judge.i18n import _, ngettext
from judge.languages.model import Source
from judge.reports.place import line_label
from judge.results import TraceStep
from judge.text import one_line
from judge.values import clip

_SHORT_ROWS, _LAST_ROWS = 12, 4
_CODE_COLUMNS = 44
_MOST_LINES = 40


class Frame(NamedTuple):
    """What the stepper shows for one step."""

    step: TraceStep
    row: int
    """That of its line in the listing, from 0."""
    variables: dict[str, str]
    events: list[str]


class Stepper(NamedTuple):
    lines: list[tuple[str, str]]
    """Each line's number and text."""
    frames: list[Frame]


def table(steps: Sequence[TraceStep], whole: bool) -> Iterator[str]:
    """For a terminal. Unless `whole`, the middle of a long run is left out."""
    if not whole and len(steps) > _SHORT_ROWS:
        last = 0 if steps[-1].goes_on else _LAST_ROWS
        left_out = steps[_SHORT_ROWS - last : len(steps) - last]
        skipped = sum(1 + step.skipped for step in left_out) + steps[-last].skipped
        kept = [*steps[: _SHORT_ROWS - last], *steps[len(steps) - last :]]
        gaps = {_SHORT_ROWS - last: skipped} if last else {}
    else:
        kept, gaps = [*steps], {at: each.skipped for at, each in enumerate(steps) if each.skipped}
    codes = dedent("\n".join(one_line(step.source.expandtabs(4)) for step in kept)).split("\n")
    codes = [clip(code, _CODE_COLUMNS) for code in codes]
    labels = [line_label(step.line, step.cell) for step in kept]
    widths = max(map(len, labels)), max(map(len, codes))
    for at, step in enumerate(kept):
        if at in gaps:
            yield f"{'…':>{widths[0]}} │ {_skipped(gaps[at])}"
        changed = (f"{name} = {value}" for name, value in step.changed.items())
        did = one_line(", ".join([*changed, *_events(step)]))
        yield f"{labels[at]:>{widths[0]}} │ {codes[at]:{widths[1]}} │ {did}".rstrip()
    if steps[-1].goes_on:
        yield f"{'…':>{widths[0]}} │ {_goes_on()}"


def stepper(steps: Sequence[TraceStep], source: Source | None) -> Stepper:
    """The listing has the lines that ran and, if the source is at hand, those between them."""
    lines = {(step.cell, step.line): step.source for step in steps}
    text = source.text.split("\n") if source and not source.cells else []
    numbers = range(min(step.line for step in steps), max(step.line for step in steps) + 1)
    is_theirs = all(text[step.line - 1 : step.line] == [step.source] for step in steps)
    if is_theirs and len(numbers) <= _MOST_LINES:
        lines = {(None, number): text[number - 1] for number in numbers}
    order = sorted(lines, key=lambda each: (each[0] or 0, each[1]))
    calls: dict[int, dict[str, str]] = {}
    frames = []
    for step in steps:
        known = {} if step.call or step.skipped else calls.get(step.depth, {})
        calls[step.depth] = known | step.changed
        events = [_skipped(step.skipped)] if step.skipped else []
        events += [_("{function} is called").format(function=step.call)] if step.call else []
        events += [*_events(step), *([_goes_on()] if step.goes_on else [])]
        frames.append(Frame(step, order.index((step.cell, step.line)), calls[step.depth], events))
    return Stepper([(line_label(line, cell), lines[cell, line]) for cell, line in order], frames)


def _events(step: TraceStep) -> Iterator[str]:
    if step.printed:
        yield _("prints {text}").format(text=repr(step.printed.removesuffix("\n")))
    if step.returned:
        yield _("returns {value}").format(value=step.returned)
    if step.raised:
        yield _("raises {error}").format(error=step.raised)


def _skipped(count: int) -> str:
    message = ngettext("{count} step is left out", "{count} steps are left out", count)
    return message.format(count=count)


def _goes_on() -> str:
    return _("The run goes on for thousands of steps.")
