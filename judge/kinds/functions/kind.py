"""A function's input is its arguments, and its answer what it returns or raises."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from judge.bank.exceptions import bare, usual_names
from judge.bank.hooks import Hooks
from judge.bank.model import Function, Input, Lab
from judge.i18n import _
from judge.kinds.base import (
    Judgement,
    Kind,
    NoAnswer,
    Parameters,
    Question,
    Shown,
    comparison_of,
    printed_text,
)
from judge.kinds.functions.compare import compare_values, sets_as_lists
from judge.kinds.functions.effects import compare_parts, with_effects
from judge.kinds.functions.spelling import declared_type, is_plain, spelt
from judge.languages.model import Call, Outcome, Step
from judge.notes import Note
from judge.results import Observation, Signature
from judge.values import (
    NODES,
    PRINTS,
    RETURNS,
    Cycle,
    Mismatch,
    Raised,
    Type,
    answer_type,
    clip,
    conform,
    show,
    type_name,
)


class FunctionsKind(Kind):
    runs_together = True

    def required_names(self, lab: Lab) -> frozenset[str]:
        return frozenset(lab.functions_of("functions"))

    def steps(self, given: Input) -> list[Step]:
        return [Call(given.function, given.args)]

    def parameters(self, function: Function, inputs: Sequence[Input]) -> Parameters:
        return Parameters(function.params)

    def answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        function, outcome = hooks.lab.functions[given.function], outcomes[-1]
        answer = outcome.value
        if function.reader:
            case = given.as_case(returned=answer, printed=printed_text(outcome))
            answer = hooks.call(function.reader, case)
        order, has_sets = comparison_of(hooks.lab, function).order, _has(function.returns, "set")
        if order != "fixed" and not has_sets:
            answer = sets_as_lists(answer, order == "any_deep")
        try:
            returned = conform(answer, function.returns, strict=not function.reader)
        except Mismatch as mismatch:
            raise NoAnswer(_wrong_type(function, mismatch, outcome), answer) from None
        return with_effects(function, given, outcome, returned)

    def compare(self, lab: Lab, question: Question, actual: Any) -> Note | None:
        function = lab.functions[question.input.function]
        how = comparison_of(lab, function)
        if function.changes or function.prints:
            return compare_parts(function, question, actual, how)
        return compare_values(question.expected, actual, function.returns, how)

    def canonical(self, lab: Lab, wrong: Judgement) -> Any:
        has_nodes = _has(lab.functions[wrong.question.input.function].answer, *NODES)
        return wrong.actual if has_nodes else super().canonical(lab, wrong)

    def judge(self, hooks: Hooks, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
        function, outcome = hooks.lab.functions[question.input.function], outcomes[-1]
        if isinstance(question.expected, Raised):
            return _judge_exception(function, question, outcome)
        if outcome.failure and (raised := _declared_exception(hooks.lab, function, outcome)):
            problem = _because("exception_unexpected", outcome)
            return Judgement(question, outcome, outcome.failure, raised, problem)
        return super().judge(hooks, question, outcomes)

    def reference_answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        outcome = outcomes[-1]
        if outcome.raised and outcome.problem:
            function, params = hooks.lab.functions[given.function], outcome.problem.params
            if raised := _declared_exception(hooks.lab, function, outcome):
                return raised
            if params.get("source", "").startswith(("raise ", "throw ")):
                raise NoAnswer(Note("exception_undeclared", params))
        return super().reference_answer(hooks, given, outcomes)

    def show(self, signatures: dict[str, Signature], seen: Observation) -> Shown:
        args, signature = seen.args or [], signatures.get(seen.function)
        if not signature or len(signature.params) != len(args):  # Its bank is gone or changed.
            signature = Signature({f"#{number + 1}": "" for number in range(len(args))}, "")
        params = {name: declared_type(text, signature) for name, text in signature.params.items()}
        lines = [
            spelt(value, kind, f"{name} = ")
            for (name, kind), value in zip(params.items(), args, strict=True)
        ]
        if len(signatures) > 1:
            lines.insert(0, f"{seen.function}({', '.join(params)})")
        returns = declared_type(signature.returns, signature)
        kind = answer_type(returns, params, signature.changes, signature.prints)
        expected, actual = (_answer_text(each, kind) for each in (seen.expected, seen.actual))
        in_answer = signature.prints and isinstance(seen.actual, dict) and not seen.actual_text
        ended = seen.verdict in ("accepted", "wrong_answer") and not seen.raises
        return Shown(
            "\n".join(lines),
            expected,
            seen.actual_text or actual,
            "" if in_answer else seen.printed,
            answered=ended and kind.may_be_none,
        )

    def bank_case(self, question: Question) -> dict[str, Any]:
        given, right = question.input, question.expected
        answer = {"raises": right.name} if isinstance(right, Raised) else {"expected": right}
        return {"function": given.function, "args": given.args} | answer


def _wrong_type(function: Function, mismatch: Mismatch, outcome: Outcome) -> Note:
    wanted = {"function": function.name, "wanted": str(mismatch.wanted)}
    if isinstance(cycle := mismatch.found, Cycle):
        ends = {"last": show(cycle.path[-1], 40), "back": show(cycle.path[cycle.back], 40)}
        ends |= {"last_number": str(len(cycle.path)), "back_number": str(cycle.back + 1)}
        return Note(
            "tree_cycle" if _has(mismatch.wanted, "tree") else "linked_cycle", wanted | ends
        )
    if mismatch.found is None and not mismatch.path:
        return Note(
            "printed_not_returned"
            if outcome.printed.strip() and not function.prints
            else "no_return",
            wanted,
        )
    found = {"found": clip(type_name(mismatch.found), 80), "value": show(mismatch.found, 80)}
    if mismatch.wanted.name == "none":
        code = "returned_not_printed" if function.prints else "must_return_nothing"
        code = "returned_not_changed" if function.changes else code
        return Note(code, wanted | found | {"name": ", ".join(function.changes)})
    if mismatch.wanted.fields and mismatch.found is not None:
        fields = {"path": clip(mismatch.path, 80), "fields": ", ".join(mismatch.wanted.fields)}
        return Note("wrong_fields", wanted | found | fields)
    if mismatch.wanted.array and isinstance(mismatch.found, list):
        return Note("not_an_array", wanted | found)
    if mismatch.path:
        return Note("wrong_part", wanted | found | {"path": clip(mismatch.path, 80)})
    return Note("wrong_type", wanted | found)


def _judge_exception(function: Function, question: Question, outcome: Outcome) -> Judgement:
    name = _name_in(outcome.language, function, question.expected.name)
    if bare(name) in outcome.raised:
        answered = replace(outcome, failure=None, problem=None)
        return Judgement(question, answered, "accepted", question.expected, raises=name)
    if outcome.failure:
        problem = _because("exception_wrong", outcome, name) if outcome.raised else outcome.problem
        return Judgement(question, outcome, outcome.failure, problem=problem, raises=name)
    problem = Note("exception_missing", {"function": function.name, "wanted": name})
    return Judgement(question, outcome, "wrong_answer", outcome.value, problem, raises=name)


def _declared_exception(lab: Lab, function: Function, outcome: Outcome) -> Raised | None:
    """What a call raised, if the bank names it as an answer of that function."""
    if not outcome.raised:
        return None
    written = (
        fixed.expected.name
        for entry in lab.entries
        for fixed in (entry.fixed if entry.function == function.name else ())
        if isinstance(fixed.expected, Raised)
    )
    names: dict[str, str] = {}
    for name in (*function.raises, *written):
        names.setdefault(bare(_name_in(outcome.language, function, name)), name)
    return next((Raised(names[own]) for own in outcome.raised if own in names), None)


def _name_in(language: str, function: Function, name: str) -> str:
    return (function.raises.get(name) or usual_names(name))[language]


def _because(code: str, outcome: Outcome, wanted: str = "") -> Note:
    """A note about an exception, which keeps the error's own words and its place."""
    return Note(code, (outcome.problem.params if outcome.problem else {}) | {"wanted": wanted})


def _has(kind: Type, *names: str) -> bool:
    return any(part.name in names for part in kind.parts())


def _answer_text(answer: Any, kind: Type) -> str:
    """An answer with effects has a line for each part, and then the lines that were printed."""
    if kind.class_name or not kind.fields:
        return spelt(answer, kind) if kind.array or not is_plain(kind) else repr(answer)
    if not isinstance(answer, dict) or (*answer,) != kind.fields:
        return repr(answer)
    if kind.fields == (PRINTS,):
        return str(answer[PRINTS])
    labels = {RETURNS: _("returns") + " ", PRINTS: _("prints:") + "\n"}
    lines = [
        labels[name] + str(answer[name])
        if name == PRINTS
        else spelt(answer[name], part, labels.get(name, f"{name} = "))
        for name, part in zip(kind.fields, kind.of, strict=True)
    ]
    return "\n".join(lines)


KIND = FunctionsKind()
