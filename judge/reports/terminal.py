"""Results as text for a terminal."""

import os
import re
import textwrap
from collections.abc import Iterator
from typing import TextIO

from judge.i18n import _, pick
from judge.reports.explanation import case_title, case_verdict, explain, group_title, lab_title
from judge.reports.place import change_title, line_label, next_step
from judge.reports.steps import table
from judge.reports.wording import points, sentence, shared_failures
from judge.results import CaseResult, Finding, GroupResult, Observation, Place, Result
from judge.text import one_line, visible
from judge.values import clip

_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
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

    def prose(self, text: str) -> str:
        """Our words or the course's, with what stands between backticks in colour or in quotes."""
        marked = self("cyan", r"\1") if self._on else "\u2018\\1\u2019"
        return re.sub("`([^`]+)`", marked, text)

    def mark(self, good: bool) -> str:
        return self("green", "✓") if good else self("red", "✗")


def report(result: Result, colours: Colours) -> Iterator[str]:
    """All of a finished result, ending with its score."""
    *cases, gap, score = score_lines(result, colours)
    yield from (*cases, *feedback_lines(result, colours), gap, score)


def score_lines(result: Result, colours: Colours) -> Iterator[str]:
    """What is known before any feedback has been looked for."""
    yield colours("bold", one_line(f"{lab_title(result)} ({result.lab}): {result.file}"))
    for group, cases in result.grouped_cases if result.status == "graded" else ():
        if group:
            mark = colours.mark(all(case.verdict == "accepted" for case in cases))
            yield f"  {mark} {colours('dim', _out_of(group))}  {group_title(group)}"
        for case in cases:
            verdict = "" if case.verdict == "accepted" else f": {case_verdict(case)}"
            mark, title = colours.mark(not verdict), one_line(case_title(case)) + verdict
            yield (
                f"{'':11}{mark} {title}"
                if group
                else f"  {mark} {colours('dim', _out_of(case))}  {title}"
            )
    yield ""
    if result.score is None:
        yield colours("yellow", _("No score: the judge failed, which is not your fault."))
    else:
        score = _("Score: {score} of {most}").format(
            score=points(result.score), most=points(result.max_score)
        )
        yield colours("green" if result.full_marks else "bold", score)


def feedback_lines(result: Result, colours: Colours, steps: bool | None = None) -> Iterator[str]:
    """What follows the score. `steps` is whether they were asked for, where they can be."""
    yield from advice(result, colours)
    # One case for each problem of each function, unless a counterexample shows that problem.
    told = {_problem(seen) for seen in result.counterexamples}
    for case in result.cases:
        # The result's notes tell each broken rule once.
        if case.problem and not case.rule_broken and _problem(case) not in told:
            told.add(_problem(case))
            yield from ("", colours("bold", one_line(case_title(case))))
            yield from case_lines(result, case, colours)
    if result.steps and steps is False and _has_next_step(result):
        yield from ("", colours("dim", _("To see the failing run line by line, add --steps.")))
    elif result.steps:
        yield from ("", colours("bold", _("The run, step by step")))
        yield from (f"  {row}" for row in table(result.steps, whole=bool(steps)))


def _has_next_step(result: Result) -> bool:
    return bool(result.hints or result.shown_place)


def _place_lines(place: Place, is_first: bool, colours: Colours) -> Iterator[str]:
    label = _("Next step") if is_first else _("Where to look")
    yield from ("", f"{colours('yellow', label)}: {next_step(place)}")
    for spot in place.spots:
        yield f"  {line_label(spot.line, spot.cell):>3} │ {colours('bold', one_line(spot.source))}"
    if place.change:
        yield f"  {change_title(place)}:"
    for line in place.change:
        yield "    " + colours("green" if line[0] == "+" else "red", one_line(line.expandtabs(4)))


def _out_of(scored: CaseResult | GroupResult) -> str:
    score = f"{points(scored.points)}/{points(scored.max_points)}" if scored.max_points else ""
    return f"{score:>5}"


def advice(result: Result, colours: Colours) -> Iterator[str]:
    """What is said of the program as a whole: the instructor's hints first, then the place."""
    for function, diagnosis in result.hints:
        label = _("Hint") + (f" ({function})" if function else "")
        yield from (
            "",
            f"{colours('yellow', label)}: {colours.prose(one_line(pick(diagnosis.hint)))}",
        )
    if result.shown_place:
        yield from _place_lines(result.shown_place, not result.hints, colours)
    for found in result.findings or [Finding("", result.counterexample, result.diagnosis)]:
        which = f" ({found.function})" if found.function else ""
        if found.counterexample:
            yield from ("", colours("bold", _("The smallest failing input that we found") + which))
            yield from case_lines(result, found.counterexample, colours)
        if patterns := result.patterns_of(found.function):
            heading = colours("yellow", _("What the failures share") + which)
            yield from ("", f"{heading}: {shared_failures(patterns, colours.prose)}")
    for index, note in enumerate(result.notes):
        yield from () if index else ("",)
        label = (
            colours("red", _("Rule broken")) if note.has("rule") else colours("yellow", _("Note"))
        )
        yield f"{label}: {sentence(note, colours.prose)}"
        if note.has("rule") and "source" in note.params:
            yield "    " + one_line(note.params["source"])


def case_lines(result: Result, seen: Observation, colours: Colours | None = None) -> Iterator[str]:
    explanation = explain(result, seen, (colours or Colours()).prose)
    blocks = [explanation.sentence, explanation.error, textwrap.indent(explanation.source, "    ")]
    blocks += [_labelled(label, text, _MOST_LINES) for label, text in explanation.facts]
    blocks += [_labelled(label, text, _MOST_OUTPUT_LINES) for label, text in explanation.output]
    for picture in (each for each in explanation.pictures if each.text):
        blocks.append(visible(f"\n{picture.caption}\n{textwrap.indent(picture.text, '  ')}"))
    for block in filter(None, blocks):
        yield textwrap.indent(block, "  ")


def _problem(seen: Observation) -> tuple[str, str]:
    """Code that does not compile is the same problem for every function.

    A class is shown by one sequence, as those of its cases are long.
    """
    code = seen.problem.code if seen.problem and not seen.code else ""
    return "" if seen.verdict == "compile_error" else seen.function, code + (seen.raises or "")


def _labelled(label: str, text: str, most: int) -> str:
    lines = [clip(line, _MOST_COLUMNS) for line in text.rstrip("\n").split("\n", most)]
    lines[most:] = ["…"] if lines[most:] else []
    return f"{label}: {lines[0]}" if len(lines) == 1 else "\n  ".join([f"{label}:", *lines])
