"""Read and compare the answers to a sequence of calls.

A call's answer is its value, a `Raised`, or True for an object. Where it prints, the answer is
that text, or a pair of its value and the text.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from judge.bank.exceptions import bare
from judge.kinds.base import printed_text
from judge.kinds.functions.compare import compare_values, sets_as_lists
from judge.kinds.program.compare import compare_output
from judge.languages import failures
from judge.languages.class_code import class_code, text_of
from judge.languages.classes import MARK, Member, Operation, parts_of
from judge.languages.model import Outcome
from judge.languages.program import is_raised
from judge.languages.protocol import Error
from judge.notes import Note
from judge.results import Verdict
from judge.values import SCALARS, Mismatch, Raised, clip, conform, show, type_name


class Failed(NamedTuple):
    """In place of an answer: the call gave none that could be compared."""

    verdict: Verdict
    problem: Note
    found: Any = None
    error: Error | None = None


def read_answers(operations: Sequence[Operation], outcome: Outcome) -> Iterator[Any]:
    """Each call's answer, up to and with the first that is `Failed`."""
    values = outcome.value if type(outcome.value) is list else []
    errors = {error.call: error for error in outcome.caught}
    printed = iter(printed_text(outcome).split(MARK)[1::2])
    for index, (member, *_rest) in enumerate(operations):
        answer: Any
        text = next(printed, "") if member.prints else ""
        if error := errors.get(index):
            answer = declared(member, error, outcome) or failure_of(member, error, outcome)
        elif index >= len(values):
            answer = Failed(*failures.of_ending(None))
        else:
            answer = values[index]
            if type(answer) is not SCALARS.get(member.returns.name):
                answer = _typed(member, answer, outcome)
            if member.prints and type(answer) is not Failed:
                answer = (answer, text) if member.has_value or member.makes else text
        yield answer
        if type(answer) is Failed:
            return


def difference(member: Member, expected: Any, actual: Any, language: str) -> Note | None:
    """How one call's answer differs from the right one."""
    about = {"member": class_code(language).name_of(member)}
    if isinstance(expected, Raised) or isinstance(actual, Raised):
        return None if expected == actual else Note("call_differs", about)
    (value, text), (own_value, own_text) = parts_of(member, expected), parts_of(member, actual)
    if value != own_value and (
        member.makes or compare_values(value, own_value, member.returns, member.comparison)
    ):
        return Note("call_differs", about)
    if text != own_text and compare_output(text, own_text, member.comparison):
        return Note("call_prints", about)
    return None


def failure_of(member: Member, error: Error, outcome: Outcome) -> Failed:
    """The failure of a call that raised, or that could not be made."""
    assert outcome.code is not None
    writer = class_code(outcome.language)
    name, text = writer.name_of(member), text_of(outcome.code)
    about = {"name": member.owner, "member": name}
    wanted = member.owner if member.form == "new" else name
    if error.kind == "signature" and error.message.endswith("is not callable"):
        return Failed("runtime_error", Note("member_hidden", about))
    if slip := writer.slip(member, error, text):
        return Failed("runtime_error", slip, error=error)
    if error.kind == "signature" and wanted in writer.names(text):
        pairs = zip(member.params, member.objects, strict=True)
        params = ", ".join(f"{param}: {owner or kind}" for (param, kind), owner in pairs)
        return Failed("runtime_error", Note("member_signature", about | {"params": params}))
    if error.kind not in ("signature", "missing_function"):
        verdict, problem = failures.of_error(error, outcome.code)
        return Failed(outcome.failure or verdict, outcome.problem or problem, error=error)
    defined = writer.names(text)
    if wanted not in defined and (found := failures.near_miss(wanted, defined)):
        problem = Note("misspelt_function", {"function": wanted, "found": found})
    else:
        problem = Note("missing_class" if member.form == "new" else "missing_member", about)
    return Failed("compile_error", problem)


def declared(member: Member, error: Error, outcome: Outcome) -> Raised | None:
    """What a call raised, if the bank names it as an answer of that member."""
    names = {bare(own[outcome.language]): name for name, own in reversed(member.raises.items())}
    classes = error.classes if is_raised(error) else ()
    return next((Raised(names[own]) for own in classes if own in names), None)


def _typed(member: Member, value: Any, outcome: Outcome) -> Any:
    if member.makes:
        if value is True or (value is None and member.may_make_none):
            return value
        mismatch, wanted = Mismatch(value, member.returns), member.makes
    elif not member.has_value:
        return None
    else:
        if (order := member.comparison.order) != "fixed":
            value = sets_as_lists(value, order == "any_deep")
        try:
            return conform(value, member.returns, strict=True)
        except Mismatch as error:
            mismatch, wanted = error, str(error.wanted)
    params = {"function": class_code(outcome.language).name_of(member), "wanted": wanted}
    if mismatch.found is None and not mismatch.path:
        code = "printed_not_returned" if outcome.printed.strip(b"\x1e \r\n") else "no_return"
        return Failed("wrong_answer", Note(code, params))
    params |= {"found": clip(type_name(mismatch.found), 80), "value": show(mismatch.found, 80)}
    params |= {"path": clip(mismatch.path, 80)} if mismatch.path else {}
    note = Note("wrong_part" if mismatch.path else "wrong_type", params)
    return Failed("wrong_answer", note, value)
