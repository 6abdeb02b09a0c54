"""Results as text for a terminal."""

import os
import textwrap
from collections.abc import Iterator
from typing import TextIO

from judge.i18n import _, pick
from judge.reports.explanation import case_title, case_verdict, explain, lab_title
from judge.reports.wording import points, sentence
from judge.results import CaseResult, Observation, Result
from judge.text import one_line, visible
from judge.values import clip

_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33}
_MOST_LINES = 32
_MOST_OUTPUT_LINES = 8
_MOST_COLUMNS = 800


class Colours:
    """Colour for a terminal that wants it."""

    def __init__(self, stream: TextIO | None = None) -> None:
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
        self._on = wanted and stream is not None and stream.isatty()

    def __call__(self, colour: str, text: str) -> str:
        return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if self._on else text

    def mark(self, good: bool) -> str:
        return self("green", "✓") if good else self("red", "✗")


def report(result: Result, colours: Colours) -> Iterator[str]:
    yield colours("bold", one_line(f"{lab_title(result)} ({result.lab}): {result.file}"))
    for case in result.cases if result.status == "graded" else ():
        score = f"{points(case.points)}/{points(case.max_points)}" if case.max_points else ""
        verdict = "" if case.verdict == "accepted" else f": {case_verdict(case)}"
        title = one_line(case_title(case))
        yield f"  {colours.mark(not verdict)} {colours('dim', f'{score:>5}')}  {title}{verdict}"
    told = set()
    for case in result.cases:
        # One case for each kind of problem; the counterexample speaks for its own kind.
        kind = case.problem.code if case.problem else None
        if case.rule_broken:
            continue  # The result's notes tell each of these once.
        if kind and kind not in told and not _repeats(case, result.counterexample):
            told.add(kind)
            yield from ("", colours("bold", one_line(case_title(case))))
            yield from case_lines(result, case)
    yield from advice(result, colours)
    yield ""
    if result.score is None:
        yield colours("yellow", _("No score: the judge failed, which is not your fault."))
    else:
        score = _("Score: {score} of {most}").format(
            score=points(result.score), most=points(result.max_score)
        )
        yield colours("green" if result.full_marks else "bold", score)


def advice(result: Result, colours: Colours) -> Iterator[str]:
    """What is said of the program as a whole."""
    if result.counterexample:
        yield from ("", colours("bold", _("The smallest failing input that we found")))
        yield from case_lines(result, result.counterexample)
    if result.diagnosis:
        yield from ("", colours("yellow", _("Hint")) + f": {one_line(pick(result.diagnosis.hint))}")
    for index, note in enumerate(result.notes):
        yield from () if index else ("",)
        label = (
            colours("red", _("Rule broken")) if note.has("rule") else colours("yellow", _("Note"))
        )
        yield f"{label}: {sentence(note)}"
        if note.has("rule") and "source" in note.params:
            yield "    " + one_line(note.params["source"])


def case_lines(result: Result, seen: Observation) -> Iterator[str]:
    explanation = explain(result, seen)
    blocks = [explanation.sentence, explanation.error, textwrap.indent(explanation.source, "    ")]
    blocks += [_labelled(label, text, _MOST_LINES) for label, text in explanation.facts]
    blocks += [_labelled(label, text, _MOST_OUTPUT_LINES) for label, text in explanation.output]
    for picture in explanation.pictures:
        blocks.append(visible(f"\n{picture.caption}\n{textwrap.indent(picture.text, '  ')}"))
    for block in filter(None, blocks):
        yield textwrap.indent(block, "  ")


def _repeats(case: CaseResult, counterexample: Observation | None) -> bool:
    if not (counterexample and counterexample.problem and case.problem):
        return False
    return counterexample.problem.code == case.problem.code


def _labelled(label: str, text: str, most: int) -> str:
    lines = [clip(line, _MOST_COLUMNS) for line in text.rstrip("\n").split("\n", most)]
    lines[most:] = ["…"] if lines[most:] else []
    return f"{label}: {lines[0]}" if len(lines) == 1 else "\n  ".join([f"{label}:", *lines])
