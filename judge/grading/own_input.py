"""Run a submission on an input that its author typed, and record what it did.

Nothing is judged. The reference and the lab's hooks never see the input, so it need not be one
that the task allows, and a run gives away no answer.
"""

import shlex
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Input, Lab, Setup
from judge.bank.setup import MAX_ARGUMENT_CHARACTERS, MAX_ARGUMENTS
from judge.errors import JudgeFault, UsageError
from judge.grading.recording import failed, kept_fields, missing
from judge.grading.runner import Runner
from judge.grading.setups import files_of
from judge.grading.typed_calls import Typed, at_line, read_calls, statements_in, write_calls
from judge.i18n import _
from judge.intake.submission import Submission
from judge.kinds import kind_named
from judge.kinds.base import Judgement, NoAnswer, Question, printed_text
from judge.kinds.classes.answers import Failed, failure_of, read_answers
from judge.kinds.doctests.outputs import output_of
from judge.kinds.doctests.session import BadSession, prompted, read_session
from judge.kinds.functions.spelling import spelt
from judge.kinds.program.kind import main_step
from judge.kinds.program.typist import type_lines
from judge.languages.classes import MARK, parts_of
from judge.languages.model import SESSION_MARK, Outcome, Unusable
from judge.languages.program import Program
from judge.notes import Note
from judge.results import MOST_KEPT, CaseResult, Result
from judge.sandbox.base import Sandbox
from judge.values import MAIN, Raised, clip

MOST_CHARACTERS, MOST_CALL_CHARACTERS = 100_000, 5000
"""Of a program's input, and of calls. Either counts the given files too."""
MOST_CALLS = 50
_MOST_TYPED_LINES = 40
_MOST_EXAMPLE = 1000
Form = Literal["stdin", "calls", "statements"]
_FORMS: dict[str, Form] = {"program": "stdin", "functions": "calls", "classes": "calls"}


class OwnInput(Struct, frozen=True):
    """What a student types for a run."""

    text: str = ""
    argv: str | None = None
    """None in a lab whose programs get no arguments."""
    given: dict[str, str] = {}


def form_of(lab: Lab) -> Form | None:
    """What its input's text is. None for a lab whose cases have no inputs, such as a suite."""
    return "statements" if lab.functions_of("doctests") else _FORMS.get(lab.kind)


def example_input(lab: Lab) -> OwnInput:
    """One to start from, which draws on visible cases alone."""
    shown = [fixed.input for entry in lab.entries if not entry.hidden for fixed in entry.fixed]
    shown = [each for each in shown if len(each.key) <= _MOST_EXAMPLE]
    first = shown[0].setup if shown else Setup()
    given = {name: first.given.get(name, "") for each in _setups(lab) for name in each.given}
    if form_of(lab) == "stdin":
        argv = shlex.join(first.argv) if any(each.argv for each in lab.setups()) else None
        return OwnInput(shown[0].args[0] if shown else "", argv, given)
    if sessions := lab.functions_of("doctests"):
        texts = [each.args[0] for each in shown if each.function in sessions]
        texts += [
            sessions[entry.function].setup
            for entry in lab.entries
            if entry.function in sessions and not entry.hidden
        ]
        examples = read_session("".join(texts[:1]))
        return OwnInput("".join(each.source for each in examples[:MOST_CALLS]))
    lines, has_objects = [], False
    for name, function in lab.functions.items():
        example = next((each for each in shown if each.function == name), None)
        if example and not (function.classes and has_objects):
            lines.append(write_calls(example, lab))
            has_objects |= bool(function.classes)
        else:
            params = ", ".join(f"{param}: {kind}" for param, kind in function.params)
            lines.append(f"# {'b = ' * bool(function.classes)}{name}({params})")
    return OwnInput("\n".join([*"\n".join(lines).split("\n")[:MOST_CALLS], ""]), given=given)


def read_own_input(own: OwnInput, lab: Lab) -> list[Typed]:
    """The inputs to run. Raises UsageError, with a sentence for the student."""
    if not (form := form_of(lab)):
        raise UsageError(_("This lab has no input of your own to run on."))
    most = MOST_CHARACTERS if form == "stdin" else MOST_CALL_CHARACTERS
    if sum(map(len, (own.text, *own.given.values()))) > most:
        raise UsageError(_("Your input may have {most} characters.").format(most=most))
    setups = _setups(lab)
    given = {name: own.given[name] for each in setups for name in each.given if name in own.given}
    writes = tuple(dict.fromkeys(name for each in setups for name in each.writes))
    setup = Setup(_read_argv(own.argv or "") if form == "stdin" else (), given, writes)
    if form == "stdin":
        stdin = own.text and own.text.removesuffix("\n") + "\n"
        return [Typed(Input(MAIN, [stdin], setup), [""])]
    found = read_calls(own.text, lab) if form == "calls" else _read_statements(own.text)
    if not 0 < sum(len(each.lines) for each in found) <= MOST_CALLS:
        raise UsageError(_("Write from 1 to {most} calls as your input.").format(most=MOST_CALLS))
    return [replace(each, input=replace(each.input, setup=setup)) for each in found]


def run_own_input(lab: Lab, sandbox: Sandbox, submission: Submission, own: OwnInput) -> Result:
    """A result with no points, and a case for each call, until they have had an input's time."""
    runner, inputs, cases = Runner(lab, sandbox), read_own_input(own, lab), []
    notes = [*submission.notes]
    try:
        with runner.build(submission.code) as program:
            seconds, size = program.task.limits.cpu_seconds, 0
            for typed in inputs:
                if seconds <= 0 or size > MOST_KEPT:
                    notes.append(Note("run_cut_short"))
                    break
                with files_of(program, typed.input):
                    outcomes, made = _run(runner, program, typed)
                program.restart()
                cases += made
                seconds -= sum(each.cpu_seconds + each.slept_seconds for each in outcomes)
                size += len(repr(made))
                if outcomes[-1].failure == "compile_error":
                    break
    except Unusable as unusable:
        cases = [_case("", unusable.outcome)]
    except (JudgeFault, OSError):
        raise
    except Exception as error:  # No bank has proven this input, and it must not end a worker.
        detail = f"{type(error).__name__}: {error}"
        return failed(lab, missing(lab), Note("system", {"detail": detail}))
    return replace(
        missing(lab),
        status="graded",
        max_score=0,
        file=submission.file,
        language=submission.language,
        notes=notes,
        cases=cases,
    )


def _setups(lab: Lab) -> list[Setup]:
    return [setup for entry in lab.entries if not entry.hidden for setup in entry.setups()]


def _read_argv(text: str) -> tuple[str, ...]:
    try:
        argv = shlex.split(text[: MAX_ARGUMENT_CHARACTERS + 1])
    except ValueError:
        raise UsageError(_("A quote in the arguments is not closed.")) from None
    if len(argv) > MAX_ARGUMENTS or len(text) > MAX_ARGUMENT_CHARACTERS or "\0" in text:
        message = _("Write at most {count} arguments, of {limit} characters of plain text in all.")
        raise UsageError(message.format(count=MAX_ARGUMENTS, limit=MAX_ARGUMENT_CHARACTERS))
    return tuple(argv)


def _read_statements(text: str) -> list[Typed]:
    """Plain statements, or a session that was pasted with its prompts."""
    pasted = text.lstrip().startswith(">>>")
    session = text if pasted else "".join(prompted(own) for _each, own in statements_in(text))
    try:
        lines = [each.source.rstrip("\n") for each in read_session(session)]
    except BadSession as bad:
        raise at_line(bad.line + 1, str(bad)) from None
    return [Typed(Input(SESSION_MARK, [session]), lines)]


def _run(runner: Runner, program: Program, typed: Typed) -> tuple[list[Outcome], list[CaseResult]]:
    given, limits = typed.input, program.task.limits
    if form_of(runner.lab) == "stdin":
        step = main_step(given)
        if step.stdin.count("\n") <= _MOST_TYPED_LINES:  # So that prompts stand before answers.
            step = replace(step, talk=partial(type_lines, step.stdin, True, False))
        outcomes = program.run([step], limits)
        return outcomes, [_case("", outcomes[0], given)]
    if form_of(runner.lab) == "statements":
        outcomes = program.run(kind_named("doctests").steps(given), limits)
        pairs = zip(typed.lines, outcomes, strict=False)
        return outcomes, [_case(a, b, text=output_of(b, runner.lab).shown) for a, b in pairs]
    outcomes = program.run(runner.steps(given), limits)
    if runner.lab.functions[given.function].classes:
        return outcomes, [*_calls_on_objects(program, typed, outcomes[0])]
    return outcomes, [_call_of_function(runner, typed, outcomes[0])]


def _call_of_function(runner: Runner, typed: Typed, outcome: Outcome) -> CaseResult:
    given, (line,) = typed.input, typed.lines
    if outcome.failure or runner.lab.functions[given.function].reader:
        return _case(line, outcome, given, text=None if outcome.failure else repr(outcome.value))
    try:
        answer = runner.kind_of(given).answer(runner.hooks, given, [outcome])
    except NoAnswer as wrong:
        return _case(line, replace(outcome, problem=wrong.problem), given, repr(outcome.value))
    return _answered(line, outcome, given, answer)


def _calls_on_objects(program: Program, typed: Typed, outcome: Outcome) -> Iterator[CaseResult]:
    assert program.task.classes is not None
    operations = program.task.classes.plan(typed.input.function, typed.input.args)
    unasked = "".join(printed_text(outcome).split(MARK)[::2]).encode()
    if outcome.failure:  # The answers before it are lost with the process.
        at = outcome.caught[-1].call if outcome.caught else -1
        line = typed.lines[at] if 0 <= at < len(typed.lines) else "\n".join(typed.lines)
        yield _case(line, replace(outcome, printed=unasked))
        return
    errors = {error.call: error for error in outcome.caught}
    for index, answer in enumerate(read_answers(operations, outcome)):
        member, line = operations[index].member, typed.lines[index]
        if isinstance(answer, Raised):
            answer = failure_of(member, errors[index], outcome)
        if isinstance(answer, Failed):
            yield _case(line, Outcome(problem=answer.problem))
            continue
        value, printed = parts_of(member, answer)
        text = spelt(value, member.returns) if member.has_value and not member.makes else None
        yield _case(line, Outcome(printed=printed.encode()), text=text)
    if unasked or outcome.stderr or outcome.written:
        yield _case("", replace(outcome, printed=unasked), typed.input)


def _case(
    line: str, outcome: Outcome, given: Input | None = None, text: str | None = None
) -> CaseResult:
    """`text` is the value that the line gave, if any."""
    return replace(
        _answered(line, outcome, given or Input("", []), None),
        function="",
        actual_text=text and clip(text, MOST_KEPT),
    )


def _answered(line: str, outcome: Outcome, given: Input, answer: Any) -> CaseResult:
    """A case that keeps its function, so that the kind can show the answer in any language."""
    verdict = outcome.failure or ("runtime_error" if outcome.problem else "accepted")
    judgement = Judgement(Question(given, None), outcome, verdict, answer, outcome.problem)
    return CaseResult(name=line, points=0, max_points=0, **kept_fields(judgement))
