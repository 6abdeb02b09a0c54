"""A class's input is a sequence of calls, and its answer has an item for each of them.

An input's arguments are those of the first object, and the calls. The first answer is that of
making this object, and a wrong program's answers end with its first wrong one.
"""

import pickle
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from judge.bank.hooks import SMALLER, Hooks
from judge.bank.model import HookName, Input, Lab
from judge.bank.recipe.draw import small_inputs
from judge.i18n import _
from judge.kinds.base import Judgement, Kind, NoAnswer, Question, Refused, Shown
from judge.kinds.classes import shrink
from judge.kinds.classes.answers import Failed, declared, difference, failure_of, read_answers
from judge.kinds.classes.draw import SequenceRecipe
from judge.kinds.unordered import in_one_order
from judge.languages.class_code import class_code
from judge.languages.classes import MARK, BadCall, Classes, Member, Objects, Operation, Remembered
from judge.languages.model import Call, Code, Outcome, Step
from judge.languages.program import is_raised
from judge.languages.protocol import Error
from judge.languages.registry import DEFAULT_LANGUAGE
from judge.notes import Note
from judge.results import MOST_KEPT, Observation, Signature
from judge.values import Mismatch, Raised, clip, conform, show

_MOST_SHOWN_CALLS = 200
_REFUSALS = ("index", "key", "zero_division", "other")
"""The errors by which a reference may refuse a call. Any other is a fault in it."""
_SLIPS = ("AttributeError", "UnboundLocalError", "missing return", "NotImplementedError")
_ACCEPTED: Remembered[tuple[Question, tuple[Any, ...], list[Any]]] = Remembered()
"""A run that passed, and its answers. Most right programs give just the same."""
_MOST_REMEMBERED = 2000
_CODE: Remembered[tuple[str, str]] = Remembered()
"""A whole sequence in a language in which it is the same for every student."""


class ClassesKind(Kind):
    runs_together = True
    most_shrinking_runs = 800
    shrinks_endless_runs = True

    def required_names(self, lab: Lab) -> frozenset[str]:
        return frozenset(lab.functions_of("classes"))

    def is_empty(self, given: Input) -> bool:
        """Given no values at all, an object's answers are rightly fixed."""
        return not given.args[0] and all(len(call) == 1 for call in given.args[1])

    def steps(self, given: Input) -> list[Step]:
        return [Call(given.function, given.args)]

    def answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        answers = [*read_answers(_plan(hooks, given), outcomes[-1])]
        if isinstance(answers[-1], Failed):
            raise NoAnswer(answers[-1].problem)
        return answers

    def compare(self, lab: Lab, question: Question, actual: Any) -> Note | None:
        """`verify` also passes the answers of another sequence, which may have any types."""
        operations = _plan_anew(lab, question.input)
        if _types(actual) != _types(question.expected):
            return Note("differs")
        pairs = zip(operations, question.expected, actual, strict=True)
        notes = (difference(op.member, right, own, DEFAULT_LANGUAGE) for op, right, own in pairs)
        return next(filter(None, notes), None)

    def check(self, hooks: Hooks, question: Question, actual: Any, outcome: Outcome) -> Note | None:
        return self.compare(hooks.lab, question, actual)

    def judge(self, hooks: Hooks, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
        operations, outcome = _plan(hooks, question.input), outcomes[-1]
        if outcome.failure:  # The answers before it are lost with the process.
            if not (fatal := _fatal_error(operations, outcome)):
                return Judgement(question, outcome, outcome.failure, problem=outcome.problem)
            answers = [None] * fatal.call
            failed = failure_of(operations[fatal.call].member, fatal, outcome)
            return _wrong(question, outcome, operations, answers, failed)
        said = _all_that_counts(outcome)
        if (known := _ACCEPTED.get(question.input.args)) and known[:2] == (question, said):
            return Judgement(question, outcome, "accepted", known[2])
        answers = []
        for right, own in zip(question.expected, read_answers(operations, outcome), strict=False):
            if type(own) is not Failed and own != right:
                member = operations[len(answers)].member
                if problem := difference(member, right, own, outcome.language):
                    own = _differs(member, problem, own, outcome, len(answers))
            if type(own) is Failed:
                return _wrong(question, outcome, operations, answers, own)
            answers.append(own)
        if not known and len(said[0]) + len(outcome.printed) < _MOST_REMEMBERED:
            _ACCEPTED.put(question.input.args, (question, said, answers))
        return Judgement(question, outcome, "accepted", answers)

    def reference_answer(self, hooks: Hooks, given: Input, outcomes: Sequence[Outcome]) -> Any:
        """A drawn sequence loses a call that the reference refuses. A written one may not."""
        operations, outcome = _plan(hooks, given), outcomes[-1]
        if fatal := _fatal_error(operations, outcome):
            failed = failure_of(operations[fatal.call].member, fatal, outcome)
        elif outcome.problem:
            raise NoAnswer(outcome.problem)
        elif not isinstance(
            failed := (answers := [*read_answers(operations, outcome)])[-1], Failed
        ):
            return answers
        error = failed.error
        if error and _is_refusal(error):
            if given.key not in _written(hooks):
                refused = {
                    each.call
                    for each in outcome.caught
                    if 0 <= each.call < len(operations)
                    and not declared(operations[each.call].member, each, outcome)
                    and _is_refusal(each)
                }
                if instead := _without_calls(hooks, given, refused | {error.call}):
                    raise Refused(failed.problem, instead)
            elif failed.problem.params.get("source", "").startswith(("raise ", "throw ")):
                raise NoAnswer(Note("exception_undeclared", failed.problem.params))
        raise NoAnswer(failed.problem)

    def canonical(self, lab: Lab, wrong: Judgement) -> Any:
        """Where it first goes wrong, and how. Earlier floats may differ in their last digits."""
        index, last = len(wrong.actual) - 1, wrong.actual[-1]
        how = _plan_anew(lab, wrong.question.input)[index].member.comparison
        if how and how.order != "fixed":
            last = in_one_order(last, how.order == "any_deep")
        return index, f"{last:.9g}" if type(last) is float else last

    def as_input(self, hooks: Hooks, source: HookName, function: str, made: Any) -> Input:
        """A hook makes `[args, calls]`."""
        try:
            objects, (args, calls) = Objects(_classes(hooks), function), made
            own = []
            for head, *values in calls:
                own.append([head, *_conformed(objects.member(head, len(values)), values)])
                objects.add(own[-1])
            return Input(function, [_conformed(objects.constructor[0], args), own])
        except (BadCall, Mismatch, ValueError, TypeError):
            raise hooks.invalid(source, made) from None

    def size_of(self, given: Input) -> tuple[Any, ...]:
        return shrink.size_of(given)

    def simpler_inputs(self, hooks: Hooks, given: Input) -> Iterator[Input]:
        if hooks.find(SMALLER):
            return super().simpler_inputs(hooks, given)
        return filter(hooks.is_valid, _shrinker(hooks, given.function).simpler(*given.args))

    def simpler_than(self, hooks: Hooks, failure: Judgement) -> Iterator[Input]:
        given = failure.question.input
        cut = Input(given.function, _up_to_the_failure(failure))
        if cut != given and hooks.is_valid(cut):
            yield cut
        yield from self.simpler_inputs(hooks, given)

    def recorded(self, lab: Lab, judgement: Judgement) -> dict[str, Any]:
        """The calls up to the first wrong one, with their answers and as code."""
        given, outcome = judgement.question.input, judgement.outcome
        args, calls = _up_to_the_failure(judgement)
        expected = judgement.question.expected[: len(calls) + 1]
        answered = judgement.verdict in ("accepted", "wrong_answer")
        mistyped = judgement.problem is not None and judgement.problem.has("mistyped")
        actual = judgement.actual[1:] if answered and not mistyped else None
        fields = {
            "args": args,
            "calls": calls,
            "expected": expected[1:],
            "actual": actual,
            "actual_text": show(judgement.actual[-1], MOST_KEPT) if mistyped else None,
            "printed": _unasked(outcome),
        }
        if len(calls) > _MOST_SHOWN_CALLS or len(repr((args, calls, expected, actual))) > MOST_KEPT:
            text = clip(repr(actual[-1]), MOST_KEPT) if actual else None
            last = [clip(repr(expected[-1]), MOST_KEPT)]
            return fields | {"calls": None, "expected": last, "actual": None, "actual_text": text}
        if outcome.code and judgement.verdict != "compile_error":
            fields["code"] = _as_code(lab, given, calls, expected, outcome.code)
        return fields

    def show(self, signatures: dict[str, Signature], seen: Observation) -> Shown:
        start = seen.code or f"{seen.function}({', '.join(map(repr, seen.args or []))}), …"
        label = (
            _("Run this after your code (the comments are the right output)") if seen.code else ""
        )
        printed = seen.problem is not None and seen.problem.code == "call_prints"
        expected, actual = (
            _shown(answers[-1], printed) if answers else ""
            for answers in (seen.expected, seen.actual)
        )
        return Shown(start, expected, seen.actual_text or actual, seen.printed, input_label=label)

    def bank_case(self, question: Question) -> dict[str, Any]:
        args, calls = question.input.args
        return {"class": question.input.function, "args": args, "calls": calls}


@lru_cache(16)
def _classes(hooks: Hooks) -> Classes:
    return Classes(hooks.lab.classes)


def _plan(hooks: Hooks, given: Input) -> list[Operation]:
    return _classes(hooks).plan(given.function, given.args)


def _plan_anew(lab: Lab, given: Input) -> list[Operation]:
    return Classes(lab.classes).plan(given.function, given.args)


def _all_that_counts(outcome: Outcome) -> tuple[Any, ...]:
    """Two runs that agree in this get one verdict. Pickled, 1 is not True; it is never loaded."""
    raised = [(error.call, error.classes, is_raised(error)) for error in outcome.caught]
    return pickle.dumps(outcome.value), raised, outcome.printed, outcome.language


def _types(answers: list[Any]) -> list[type]:
    return [*map(type, answers)]


@lru_cache(16)
def _written(hooks: Hooks) -> set[str]:
    return {fixed.input.key for entry in hooks.lab.entries for fixed in entry.fixed}


@lru_cache(16)
def _shrinker(hooks: Hooks, name: str) -> shrink.Shrinker:
    recipes = (e.recipe for e in hooks.lab.entries if isinstance(e.recipe, SequenceRecipe))
    drawn = [each for recipe in recipes for each in recipe.members]
    related = {(each.member.owner, each.member.name) for each in drawn if each.related}
    return shrink.Shrinker(_classes(hooks), name, small_inputs(hooks, name), related)


def _is_refusal(error: Error) -> bool:
    return error.kind == "null" or (error.kind in _REFUSALS and error.type not in _SLIPS)


def _without_calls(hooks: Hooks, given: Input, refused: set[int]) -> Input | None:
    """The first object cannot be left out, so it gets the next of the small arguments."""
    shrinker, (args, calls) = _shrinker(hooks, given.function), given.args
    if 0 not in refused:
        return shrinker.playable(args, [c for at, c in enumerate(calls, 1) if at not in refused])
    others = shrinker.first_args
    others = others[others.index(args) + 1 :] if args in others else others
    return Input(given.function, [others[0], calls]) if others else None


def _fatal_error(operations: Sequence[Operation], outcome: Outcome) -> Error | None:
    """What ended the process, if the harness could still say in which call."""
    error = outcome.caught[-1] if outcome.failure and outcome.caught else None
    return error if error and 0 <= error.call < len(operations) else None


def _differs(member: Member, problem: Note, own: Any, outcome: Outcome, index: int) -> Failed:
    if not isinstance(own, Raised):
        return Failed("wrong_answer", problem, own)
    error = next(error for error in reversed(outcome.caught) if error.call == index)
    failed = failure_of(member, error, outcome)
    return failed._replace(problem=Note("exception_unexpected", failed.problem.params))


def _wrong(
    question: Question,
    outcome: Outcome,
    operations: Sequence[Operation],
    answers: list[Any],
    failed: Failed,
) -> Judgement:
    """The judgement where the call after those of `answers` has failed."""
    member, right = operations[len(answers)].member, question.expected[len(answers)]
    verdict, problem, raises = failed.verdict, failed.problem, None
    if isinstance(right, Raised) and verdict != "compile_error":
        raises = member.raises[right.name][outcome.language]
        if verdict == "wrong_answer":
            name = class_code(outcome.language).name_of(member)
            problem = Note("exception_missing", {"function": name, "wanted": raises})
        elif failed.error and failed.error.classes and "type" in problem.params:
            problem = Note("exception_wrong", problem.params | {"wanted": raises})
    return Judgement(question, outcome, verdict, [*answers, failed.found], problem, raises)


def _up_to_the_failure(judgement: Judgement) -> list[Any]:
    args, calls = judgement.question.input.args
    return [args, calls[: len(judgement.actual) - 1] if judgement.actual else calls]


def _conformed(member: Member, values: Sequence[Any]) -> list[Any]:
    each = zip(values, member.params, member.objects, strict=True)
    return [str(value) if owner else conform(value, kind) for value, (_name, kind), owner in each]


def _as_code(lab: Lab, given: Input, calls: list[Any], expected: list[Any], code: Code) -> str:
    writer = class_code(code.language)
    is_common = len(calls) == len(given.args[1]) and not writer.follows_source
    if is_common and (known := _CODE.get(given.args)) and known[0] == code.language:
        return known[1]
    classes = Classes(lab.classes)
    text = writer(classes, code).write(
        classes.plan(given.function, [given.args[0], calls]), expected
    )
    return _CODE.put(given.args, (code.language, text))[1] if is_common else text


def _unasked(outcome: Outcome) -> str:
    """What was printed outside the calls whose output is an answer."""
    text = outcome.printed[:MOST_KEPT].decode(errors="replace").replace("\r\n", "\n")
    return "".join(text.split(MARK)[::2])


def _shown(answer: Any, printed: bool) -> str:
    if not printed:
        return repr(answer)
    return str(answer if isinstance(answer, str) else answer[1])


KIND = ClassesKind()
