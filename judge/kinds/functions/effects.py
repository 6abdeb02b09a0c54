"""What a call does beside returning: the arguments that it changes or must not, and its output."""

from typing import Any

from judge.bank.model import Comparison, Function, Input
from judge.kinds.base import NoAnswer, Question, printed_text
from judge.kinds.functions.compare import compare_values
from judge.kinds.functions.spelling import on_one_line
from judge.kinds.program.compare import compare_output
from judge.languages.model import Outcome
from judge.notes import Note
from judge.values import PRINTS, RETURNS, Cycle, Mismatch, Tolerance, Type, clip, conform

_AS_GIVEN = Comparison(Tolerance(1e-6, 0))
"""An argument that was taken as a 32-bit float comes back rounded."""


def with_effects(function: Function, given: Input, outcome: Outcome, returned: Any) -> Any:
    """The whole answer of a call that returned this. Raises NoAnswer."""
    if len(outcome.after) != len(function.watched):
        raise NoAnswer(Note("differs"), returned)
    parts = {RETURNS: returned} | ({PRINTS: printed_text(outcome)} if function.prints else {})
    fault = None
    for at, after in zip(function.watched, outcome.after, strict=True):
        (name, kind), before = function.params[at], given.args[at]
        try:
            after, fits = conform(after, kind), True
        except Mismatch:
            fits = False
        if name in function.changes:
            parts[name] = after
            code = None if fits else "argument_spoilt"
        else:
            same = after == before or (fits and not compare_values(before, after, kind, _AS_GIVEN))
            code = None if same else "argument_changed"
        if code and not fault:
            code = "argument_cycle" if isinstance(after, Cycle) else code
            fault = _note(code, function, name, kind, before, after)
    answer = returned
    if function.changes or function.prints:
        answer = {name: parts[name] for name in function.answer.fields}
    if fault:
        raise NoAnswer(fault, answer)
    return answer


def compare_parts(
    function: Function, question: Question, actual: dict[str, Any], how: Comparison
) -> Note | None:
    """How the first part of an answer with effects differs, if one does."""
    before = dict(zip(dict(function.params), question.input.args, strict=True))
    for name, kind in zip(function.answer.fields, function.answer.of, strict=True):
        wanted, found = question.expected[name], actual[name]
        if name == PRINTS:
            note = compare_output(wanted, found, how)
            if note and not found:
                return Note("nothing_printed", {"function": function.name})
        elif (note := compare_values(wanted, found, kind, how)) and name != RETURNS:
            code = "argument_unchanged" if found == before[name] else "argument_wrong"
            return _note(code, function, name, kind, wanted, found)
        if note:
            return note
    return None


def _note(code: str, function: Function, name: str, kind: Type, wanted: Any, found: Any) -> Note:
    expected, actual = (clip(on_one_line(value, kind), 120) for value in (wanted, found))
    names = {"function": function.name, "name": name, "wanted": str(kind)}
    return Note(code, names | {"expected": expected, "actual": actual})
