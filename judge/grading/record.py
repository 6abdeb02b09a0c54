"""Turn attempts into the results' records, keeping them a readable size."""

from typing import Any

import msgspec

from judge.grading.marking import WRONG_TYPE_CODES, Attempt
from judge.grading.scoring import Sitting
from judge.results import MOST_KEPT, CaseResult, Observation
from judge.values import Raised, clip


def observation(attempt: Attempt) -> Observation:
    return Observation(**_fields(attempt))


def case_result(sitting: Sitting) -> CaseResult:
    case = sitting.case
    return CaseResult(
        name=case.name,
        points=case.points if sitting.passed else 0,
        max_points=case.points,
        hidden=case.hidden,
        **_fields(sitting.shown),
    )


def _fields(attempt: Attempt) -> dict[str, Any]:
    given, outcome = attempt.question.input, attempt.outcome
    actual, text = None if isinstance(attempt.actual, Raised) else attempt.actual, None
    mistyped = attempt.problem is not None and attempt.problem.code in WRONG_TYPE_CODES
    if isinstance(actual, str) and not mistyped:
        actual = _kept(actual)
    elif len(shown := repr(actual)) > MOST_KEPT or mistyped:
        text = clip(shown, MOST_KEPT)
        actual = actual if text == shown and _is_json(actual) else None
    return {
        "verdict": attempt.verdict,
        "function": given.function,
        "args": [_kept(value) for value in given.args],
        "expected": None if attempt.raises else _kept(attempt.question.expected),
        "actual": actual,
        "actual_text": text,
        "printed": _start_of(outcome.printed),
        "printed_bytes": len(outcome.printed),
        "stderr": _start_of(outcome.stderr),
        "problem": attempt.problem,
        "raises": attempt.raises,
    }


def _start_of(output: bytes) -> str:
    return output[:MOST_KEPT].decode(errors="replace").replace("\r\n", "\n")


def _kept(value: Any) -> Any:
    """A value too long to repeat for every student becomes the start of its text."""
    text = value if isinstance(value, str) else repr(value)
    return value if len(text) <= MOST_KEPT else clip(text, MOST_KEPT)


def _is_json(value: Any) -> bool:
    try:
        msgspec.json.encode(value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True
