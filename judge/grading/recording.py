"""Make results: records of a readable size that hold all that is needed to show them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from judge.bank.model import Entry, Function, Lab, case_name
from judge.codec import decode_untagged
from judge.course.lab_files import read_messages, word
from judge.grading.scoring import CaseRun, earned
from judge.grading.setups import run_details
from judge.i18n import LANGUAGES, Text, speaking
from judge.kinds import kind_of, runs_main
from judge.kinds.base import Judgement, size_of
from judge.notes import Note
from judge.results import (
    MOST_KEPT,
    CaseResult,
    Diagnosis,
    Finding,
    GroupResult,
    Observation,
    Result,
    Signature,
    add_points,
)
from judge.values import Raised, classes_in, clip

Seen = TypeVar("Seen", bound=Observation)


def missing(lab: Lab, student: str = "") -> Result:
    """The result of handing nothing in, from which every other result is made."""
    signatures = {name: _signature(function) for name, function in lab.functions.items()}
    return Result(
        student=student,
        lab=lab.id,
        status="missing",
        score=0,
        max_score=lab.max_score,
        title=lab.title,
        kind=lab.kind,
        signatures=signatures,
    )


def _signature(function: Function) -> Signature:
    records = {
        kind.class_name: dict(zip(kind.fields, map(str, kind.of), strict=True))
        for kind in classes_in([function.returns, *dict(function.params).values()])
        if kind.name == "record"
    }
    params = {name: str(kind) for name, kind in function.params}
    effects = [*function.changes], function.prints
    return Signature(params, str(function.returns), function.kind, *effects, records)


def failed(lab: Lab, result: Result, reason: Note) -> Result:
    """The result of a fault of the judge's, which has no score and is never a zero."""
    cases = [
        CaseResult(
            name=case_name(title),
            title=title,
            verdict="judge_error",
            points=0,
            max_points=entry.points,
            hidden=entry.hidden,
            group=entry.group or None,
        )
        for entry in lab.entries
        for title in entry.names
    ]
    notes = [*result.notes, reason]
    return replace(
        result,
        status="judge_error",
        score=None,
        notes=notes,
        cases=cases,
        groups=_groups(lab, cases),
        counterexample=None,
        diagnosis=None,
        findings=[],
    )


def _groups(lab: Lab, cases: Sequence[CaseResult]) -> list[GroupResult]:
    """Those that have any of these cases."""
    return [
        GroupResult(
            name,
            group.title,
            group.score,
            add_points(case.points for case in own),
            add_points(case.max_points for case in own),
        )
        for name, group in lab.groups.items()
        if (own := [case for case in cases if case.group == name])
    ]


class Recorder:
    """Records one lab's runs, with the lab's own words for them. It runs none of the lab's code."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._entries: dict[str, tuple[Text, Entry]] = {
            case_name(title): (title, entry) for entry in lab.entries for title in entry.names
        }

    def graded(self, result: Result, runs: Sequence[CaseRun]) -> Result:
        points = earned(self._lab, {run.case.name: run.shown.credit for run in runs})
        cases = [
            CaseResult(
                name=run.case.name,
                points=points[run.case.name],
                credit=None if run.passed else run.shown.credit or None,
                max_points=run.case.points,
                hidden=run.case.hidden,
                **self._fields(run.shown),
            )
            for run in runs
        ]
        score = add_points(case.points for case in cases)
        cases = [*map(self._titled, cases)]
        groups = _groups(self._lab, cases)
        return replace(result, status="graded", score=score, cases=cases, groups=groups)

    def with_findings(
        self,
        result: Result,
        smallest: dict[str, Judgement],
        hints: dict[str, Diagnosis],
        patterns: Sequence[Note] = (),
    ) -> Result:
        """Both are by function. One that has a hint comes first, and then the shortest input."""
        seen = {name: self._worded(Observation(**self._fields(j))) for name, j in smallest.items()}
        by_size = sorted(smallest, key=lambda name: size_of(smallest[name].question.input))
        names = dict.fromkeys([*hints, *by_size, *(note.params["function"] for note in patterns)])
        findings = [Finding(name, seen.get(name), hints.get(name)) for name in names]
        first = findings[0] if findings else Finding("")
        return replace(
            result,
            counterexample=first.counterexample,
            diagnosis=first.diagnosis,
            findings=findings if len(findings) > 1 else [],
            patterns=[*patterns],
        )

    def upgraded(self, result: Result) -> Result:
        """A result of release 0.2 with what it lacks to be shown, as far as the bank still has it.

        Only `with_pictures` can add its pictures.
        """
        if result.title:
            return result
        now, smallest = missing(self._lab), result.counterexample
        cases = [self._titled(self._typed(case)) for case in result.cases]
        # A whole program's input is one text. Any other was graded when the lab was of functions.
        fits = not runs_main(self._lab) or all(
            [*map(type, case.args)] == [str] for case in cases if case.args is not None
        )
        return replace(
            result,
            title=now.title,
            kind=now.kind if fits else result.kind,
            signatures=now.signatures,
            cases=cases,
            counterexample=self._worded(self._typed(smallest)) if smallest else None,
        )

    def _fields(self, judgement: Judgement) -> dict[str, Any]:
        kind = kind_of(self._lab, judgement.question.input.function)
        return kept_fields(judgement) | kind.recorded(self._lab, judgement)

    def _titled(self, case: CaseResult) -> CaseResult:
        title, entry = self._entries.get(case.name, ({"en": case.name}, None))
        return replace(
            self._worded(case),
            title=title,
            group=(entry and entry.group) or None,
            sealed=case.hidden and entry is not None and not entry.hidden,
            rule_broken=case.problem is not None and case.problem.has("rule"),
        )

    def _worded(self, seen: Seen) -> Seen:
        if not seen.problem or seen.problem.code != "checker":
            return seen
        params, message = seen.problem.params, {}
        for code in LANGUAGES:
            with speaking(code):
                message[code] = word(self._messages, params["code"], params["values"])
        return replace(seen, message=message)

    def _typed(self, seen: Seen) -> Seen:
        function = self._lab.functions.get(seen.function)
        if not function or seen.args is None or len(seen.args) != len(function.params):
            return seen
        return replace(
            seen,
            args=[*map(decode_untagged, seen.args, dict(function.params).values())],
            expected=decode_untagged(seen.expected, function.returns),
            actual=decode_untagged(seen.actual, function.returns),
        )

    @cached_property
    def _messages(self) -> dict[str, Text]:
        return read_messages(self._lab)


def kept_fields(judgement: Judgement) -> dict[str, Any]:
    """The fields of an Observation, with what is too long cut short."""
    given, outcome = judgement.question.input, judgement.outcome
    actual, text = None if isinstance(judgement.actual, Raised) else judgement.actual, None
    mistyped = judgement.problem is not None and judgement.problem.has("mistyped")
    if isinstance(actual, str) and not mistyped:
        actual = _kept(actual)
    elif len(shown := repr(actual)) > MOST_KEPT or mistyped:
        text = clip(shown, MOST_KEPT)
        actual = actual if text == shown and _is_json(actual) else None
    return {
        "verdict": judgement.verdict,
        "function": given.function,
        "args": [_kept(value) for value in given.args],
        "expected": None if judgement.raises else _kept(judgement.question.expected),
        "actual": actual,
        "actual_text": text,
        "printed": _start_of(outcome.printed),
        "printed_bytes": len(outcome.printed),
        "stderr": _start_of(outcome.stderr),
        "problem": judgement.problem,
        "raises": judgement.raises,
        "run": run_details(judgement),
    }


def _start_of(output: bytes) -> str:
    return output[:MOST_KEPT].decode(errors="replace").replace("\r\n", "\n")


def _kept(value: Any) -> Any:
    """A value, or the start of its text if it is too long to repeat for every student."""
    text = value if isinstance(value, str) else repr(value)
    return value if len(text) <= MOST_KEPT else clip(text, MOST_KEPT)


def _is_json(value: Any) -> bool:
    try:
        msgspec.json.encode(value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True
