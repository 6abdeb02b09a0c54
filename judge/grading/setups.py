"""Run, judge and record what a case has beside its answer: files, an exit status, many runs."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from msgspec.structs import replace

from judge.bank.hooks import Hooks
from judge.bank.model import Fixed, Input, Lab, Setup
from judge.bank.setup import MAX_RUNS
from judge.kinds.base import Judgement, Kind, NoAnswer, Question, comparison_of
from judge.kinds.program.compare import compare_output
from judge.kinds.program.prompts import printed_in
from judge.languages.conversation import Turn
from judge.languages.model import Outcome
from judge.languages.program import Program
from judge.notes import Note
from judge.results import MOST_KEPT, RunDetails
from judge.sandbox.model import Limits
from judge.values import clip, show

_KEPT_TURNS = 40


def files_of(program: Program, given: Input) -> AbstractContextManager[None]:
    setup = given.setup
    return program.with_files(setup.given, setup.writes) if setup else nullcontext()


def with_own_files(program: Program, attempt: Callable[[], Judgement]) -> Judgement:
    """The verdict with the student's own data files at hand or, if that is a pass, without them.

    Some programs read a sample input where they find one, and stdin where they do not.
    """
    own = program.own_files
    judged = attempt()
    if judged.verdict in ("wrong_answer", "runtime_error"):
        program.own_files = {}
        try:
            if (without := attempt()).passed:
                program.allow(Note("own_files_left_out", {"names": clip(", ".join(own), 200)}))
                return without
        finally:
            program.own_files = own
    elif judged.passed:
        program.allow(Note("own_files", {"names": clip(", ".join(own), 200)}))
    return judged


def run_often(
    hooks: Hooks, kind: Kind, program: Program, given: Input, limits: Limits, nonce: int
) -> Sequence[Outcome]:
    """The outcomes of the last of the setup's runs, with every answer; or of one that has none."""
    answers, seconds = [], 0.0
    for number in range(given.setup.runs):
        ran = kind.run(hooks.lab, program, given, limits, nonce * MAX_RUNS + number)
        if (outcomes := status_allowed(given.setup, ran))[-1].failure:
            return outcomes
        try:
            answers.append(kind.answer(hooks, given, outcomes))
        except NoAnswer:
            return outcomes
        seconds += outcomes[-1].cpu_seconds
    # `cpu_seconds` stays that of one run, as the limit is. Budgets count the sum of the two.
    return [*outcomes[:-1], replace(outcomes[-1], runs=tuple(answers), slept_seconds=seconds)]


def judge(hooks: Hooks, kind: Kind, question: Question, outcomes: Sequence[Outcome]) -> Judgement:
    """The kind's verdict on the answer, and then ours on the status and the files."""
    outcomes = status_allowed(question.input.setup, outcomes)
    last = outcomes[-1]
    # A checker may take it that the files are there.
    problem = effects_problem(hooks.lab, question, last)
    if problem and not last.failure and hooks.lab.functions[question.input.function].checker:
        return Judgement(question, last, "wrong_answer", problem=problem)
    judged = kind.judge(hooks, question, outcomes)
    if judged.passed and problem:
        return replace(judged, verdict="wrong_answer", problem=problem)
    return judged


def as_written(fixed: Fixed) -> Question:
    """The question of a lab that has no reference."""
    return Question(fixed.input, fixed.expected, fixed.written, fixed.input.setup.status or 0)


def disagreement(
    hooks: Hooks, kind: Kind, right: Question, fixed: Fixed
) -> tuple[object, object] | None:
    """What the bank spells out and what is right, where the two differ."""
    outcome = Outcome(written=right.written | fixed.written, status=right.status)
    answer = fixed.expected if fixed.has_answer else right.expected
    if right.input.setup.runs == 1 and kind.check(hooks, right, answer, outcome):
        return answer, right.expected
    if problem := effects_problem(hooks.lab, right, outcome):
        name = problem.params["name"]
        return fixed.written[name], right.written.get(name)
    return None


def run_details(judged: Judgement) -> RunDetails | None:
    question, outcome = judged.question, judged.outcome
    if not (question.input.setup or outcome.turns):
        return None
    setup = question.input.setup
    given, expected, written = (
        {name: clip(text, MOST_KEPT // len(files)) for name, text in files.items()}
        for files in (setup.given, question.written, outcome.written)
    )
    return RunDetails(
        [*setup.argv],
        given,
        [*map(int, setup.draws.numbers)] if setup.draws else [],
        expected,
        written,
        question.status,
        _conversation(outcome.turns),
        judged.interactive,
        [
            clip(each.strip(), 40) if isinstance(each, str) else show(each, 40)
            for each in outcome.runs
        ],
    )


def _conversation(turns: Sequence[Turn]) -> list[tuple[str, str]]:
    """A long one keeps its start and its end."""
    kept = (
        turns
        if len(turns) <= 2 * _KEPT_TURNS
        else (*turns[:_KEPT_TURNS], Turn("\n…\n".encode()), *turns[-_KEPT_TURNS:])
    )
    room = MOST_KEPT // max(8, 2 * len(kept))
    return [
        (clip(printed_in(turn), room), clip((turn.typed or b"").decode(errors="replace"), room))
        for turn in kept
    ]


def status_allowed(setup: Setup, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    """The outcomes, in which an exit status is no failure if the case asks about it."""
    if setup.status == 0 or not outcomes[-1].status:
        return outcomes
    return [*outcomes[:-1], replace(outcomes[-1], failure=None, problem=None)]


def reference_effects(setup: Setup, outcome: Outcome) -> tuple[dict[str, str], int]:
    """The right files and status, from a run of the reference; or NoAnswer."""
    if not setup:
        return {}, 0
    if setup.status not in (None, outcome.status):
        raise NoAnswer(Note("status_differs", {"expected": setup.status, "actual": outcome.status}))
    # Only a run that reports an error may leave a file out. Else its name is likely mistyped.
    for name in () if outcome.status or outcome.raised else setup.writes:
        if name not in outcome.written:
            raise NoAnswer(Note("file_missing", {"name": name}))
    return outcome.written, outcome.status


def effects_problem(lab: Lab, question: Question, outcome: Outcome) -> Note | None:
    if outcome.status != question.status:
        return Note("status_differs", {"expected": question.status, "actual": outcome.status})
    function = lab.functions[question.input.function]
    for name in question.input.setup.writes:
        wanted, found = question.written.get(name), outcome.written.get(name)
        if wanted is None or found is None:
            if wanted is not None or found is not None:
                return Note("file_missing" if found is None else "file_unwanted", {"name": name})
        elif not function.checker and (
            differs := compare_output(wanted, found, comparison_of(lab, function))
        ):
            return _file_differs(name, differs, found)
    return None


def _file_differs(name: str, differs: Note, found: str) -> Note:
    if not found:
        return Note("file_empty", {"name": name})
    if "actual_line" not in differs.params:
        return Note("file_lines_differ", {"name": name, "text": differs.params["text"]})
    return Note(differs.code.replace("output", "file"), differs.params | {"name": name})
