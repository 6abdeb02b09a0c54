"""A built submission, which runs lists of steps through its language's harness."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages import failures, files
from judge.languages.base import language, package_of
from judge.languages.conversation import Conversation, Turn
from judge.languages.failures import Failure
from judge.languages.model import (
    NOT_WRITTEN,
    SESSION_MARK,
    Call,
    Code,
    Data,
    Outcome,
    RunMain,
    Statement,
    Step,
    Task,
)
from judge.languages.protocol import Error, Reply, read_reply
from judge.languages.registry import DEFAULT_LANGUAGE, LANGUAGES
from judge.notes import Note
from judge.results import Verdict
from judge.sandbox import scratch
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import MB, Executable, Limits, ProcessResult
from judge.sandbox.process import Process
from judge.values import MAIN, clip

_NOT_RAISED = ("recursion", "signature", "exit", "syntax")
"""Failures that only happen to be exceptions in one language."""
_PATIENCE = 0.03
"""The share of the limit for which a batch waits on one call, as that call will run again."""
_LIGHT_SECONDS = 0.05
"""An input that takes longer can leave garbage that costs the next one time to collect."""


class Program(ABC):
    """Runs inputs. An input is a list of steps, and the harness loads the code afresh for each.

    Inputs share a process until its harness replies that one may have left something behind. The
    steps of a list travel one at a time, each with its tag and whether more follow, so that every
    step has a reply, output and time of its own.
    """

    restarts_quickly = True
    """A new process takes a moment, so it is started wherever that is the simple way."""
    doubted_verdicts: tuple[Verdict, ...] = ("memory_limit",)
    """Those that earlier inputs of the process may have caused, unseen by the harness."""

    def __init__(self, code: Code, task: Task, box: Box) -> None:
        self.code = code
        self.task = task
        self.box = box
        self.notes: list[Note] = []
        self.runs_together = self.restarts_quickly
        """No batch of its inputs has been cut short yet."""
        self.broken_rules: dict[str, Note] = {}
        """By function. One that breaks a rule is never called."""
        self._functions = {function.name: function for function in task.functions}
        self._process: Process | None = None
        self.is_used = False
        """The current process has served an input."""
        self._hidden = False
        self.has_prompts = False
        """It has been seen to ask for its input."""
        self.own_files = files.own_data(code, task)
        """The student's data files, which are put where the program runs."""
        self._given: Mapping[str, str] = {}
        self._writes: Sequence[str] = ()
        if task.data:
            _copy(task.data, box.files)  # These replace any that the student handed in.

    @abstractmethod
    def start(self, main: RunMain | None, nonce: int) -> Process:
        """A new process: one that awaits steps or, given `main`, runs the whole program."""

    def launch(self, command: Executable, limits: Limits, main: RunMain | None) -> Process:
        """Start an executable. The variables are for the language's harness, if it has one."""
        if not main:
            return self.box.start(command, limits)
        variables = {"LABJUDGE_TERMINAL": "1"} if main.talk else {}
        variables |= {"LABJUDGE_DRAWS": " ".join(map(str, main.draws))} if main.draws else {}
        argv, environment = (*command.argv, *main.argv), command.environment | variables
        stdin = None if main.talk else main.stdin.encode()
        return self.box.start(replace(command, argv=argv, environment=environment), limits, stdin)

    @contextmanager
    def with_files(self, given: Mapping[str, str], writes: Sequence[str]) -> Iterator[None]:
        """Give files to the runs within, and have their outcomes hold those that they write."""
        data = self.task.data
        changed = [name for name in writes if data and name in data.names]
        self._given = {**files.read_written(self.box.files, changed), **given}
        self._writes = writes
        try:
            with files.beside_the_code(self.box, given, writes):
                yield
        finally:
            self._given, self._writes = {}, ()

    def allow(self, note: Note) -> None:
        """Tell the student, once, of an allowance that was made."""
        if note not in self.notes:
            self.notes.append(note)

    @abstractmethod
    def encode_step(self, step: Call, nonce: int, more: bool) -> bytes:
        """The bytes that ask for one step. With `more`, the next step shares its loaded code."""

    def encode_statement(self, step: Statement, nonce: int, more: bool) -> bytes:
        """Likewise, in a language that has doctests."""
        raise NotImplementedError

    def preamble(self) -> bytes:
        """What a new process is sent before its first step."""
        return b""

    def allowance(self, limits: Limits) -> Limits:
        """The limits, with room for what the runtime takes for itself."""
        return limits

    def run(self, steps: Sequence[Step], limits: Limits, nonce: int = 0) -> list[Outcome]:
        """One outcome for each step, ending with the first that fails.

        The steps share one load of the code, and the time limits.
        `nonce` seeds the program's random numbers, where the language allows it.
        """
        outcomes: list[Outcome] = []
        left = self._prepare(self.allowance(limits))
        reply = result = None
        turns: tuple[Turn, ...] = ()
        for number, step in enumerate(steps, 1):
            function = step.function if isinstance(step, Call) else MAIN
            used = step.functions if isinstance(step, Statement) else (function,)
            if broken := next(filter(None, map(self.broken_rules.get, used)), None):
                if outcomes:
                    self.restart()  # Its harness still waits for the rest of the list.
                return [*outcomes, Outcome(failure="compile_error", problem=broken)]
            more = number < len(steps)
            if isinstance(step, Call):
                result = self._ask(self.encode_step(step, nonce, more), left)
                written = files.read_written(self.box.scratch, self._writes)
            elif isinstance(step, Statement):
                result = self._ask(self.encode_statement(step, nonce, more), left)
                written = files.read_written(self.box.scratch, self._writes)
            else:
                result, turns, written = self._run_main(step, left, nonce)
            reply = read_reply(result.reply) if result.reply is not None else None
            outcomes.append(
                self._with_caught(self._outcome(function, result, reply, limits), reply)
            )
            if turns or written:
                outcomes[-1] = replace(outcomes[-1], turns=turns, written=written)
            if isinstance(step, Statement) and reply and reply.error and not result.breach:
                outcomes[-1] = self._after_exception(outcomes[-1], reply.error)
            if outcomes[-1].failure or not more:
                break
            left = replace(
                left,
                cpu_seconds=left.cpu_seconds - result.cpu_seconds,
                sleep_seconds=left.sleep_seconds - result.slept_seconds,
            )
        spoilt = result and (not reply or reply.restart or result.status is not None)
        heavy = sum(each.cpu_seconds for each in outcomes) > _LIGHT_SECONDS
        if spoilt or (heavy and self.restarts_quickly):
            self.restart()
        return outcomes

    def _run_main(
        self, step: RunMain, limits: Limits, nonce: int
    ) -> tuple[ProcessResult, tuple[Turn, ...], dict[str, str]]:
        with self.start(step, nonce) as process:
            if step.talk:
                step.talk(talk := Conversation(process, limits))
                result, turns = talk.finish(), tuple(talk.turns)
            else:
                result, turns = process.finish(limits), ()
            return result, turns, files.read_written(self.box.scratch, self._writes)

    def run_many(
        self,
        inputs: Sequence[Sequence[Step]],
        limits: Limits,
        nonces: Sequence[int] = (),
        silent: bool = False,
    ) -> list[list[Outcome]]:
        """The outcomes of as many of the first inputs as reply within one input's time.

        The calls go out together, which is far quicker, but leaves it unclear which one printed
        or took what. So the batch ends where the output is an answer, and `run` takes up the rest.
        With `silent` it ends at any output and at any slow call, and so is fit for scoring.
        """
        single = takewhile(lambda steps: len(steps) == 1 and isinstance(steps[0], Call), inputs)
        calls = [cast(Call, steps[0]) for steps in single]
        if self.broken_rules or self.own_files or not calls:
            return []
        numbered = zip(calls, nonces or range(len(calls)), strict=False)
        request = b"".join(self.encode_step(call, nonce, False) for call, nonce in numbered)
        patience = max(_PATIENCE * limits.cpu_seconds, _LIGHT_SECONDS / 2)
        allowed = replace(limits, cpu_seconds=patience, sleep_seconds=patience)
        allowed = self._prepare(self.allowance(allowed if silent else limits))
        entries, most = len(os.listdir(self.box.scratch)), limits.cpu_seconds
        most = min(most, limits.sleep_seconds) if silent else most
        # What is read with one call's reply may have been printed by any later call.
        no_output = silent or any(self._functions[call.function].may_print for call in calls)
        outcomes: list[list[Outcome]] = []
        seconds = 0.0
        for call in calls:
            result, request = self._ask(request, allowed), b""
            seconds += result.cpu_seconds + result.slept_seconds
            reply = read_reply(result.reply) if result.reply and not result.breach else None
            if not reply or reply.restart or seconds > most:
                break
            if result.stdout or result.stderr:
                if no_output:
                    break
                result = replace(result, stdout=b"", stderr=b"")
            outcome = self._outcome(call.function, result, reply, limits)
            outcomes.append([self._with_caught(outcome, reply)])
        if len(os.listdir(self.box.scratch)) > entries:  # Later calls could read those files.
            outcomes = []
        if len(outcomes) < len(calls) or (seconds > _LIGHT_SECONDS and self.restarts_quickly):
            self.restart()
        return outcomes

    def explain(
        self, steps: Sequence[Step], outcome: Outcome, right: Collection[str]
    ) -> list[Note]:
        """What the language's tools find on an input that failed, but not in `right` functions."""
        return []

    def admit(self, hidden: bool) -> None:
        """Say whether the next inputs are hidden. No process goes from those to visible ones."""
        if self._hidden and not hidden:
            self.restart()
        self._hidden = hidden

    def restart(self) -> None:
        """End the current process, if there is one; the next input starts another."""
        process, self._process, self.is_used = self._process, None, False
        if process:
            process.close()

    def _prepare(self, limits: Limits) -> Limits:
        """Make the scratch folder ready for an input. What is put there gets its own room."""
        if self._process or self._given or self.own_files:
            scratch.empty(self.box.scratch)
        limits = self._put_data(limits)
        if not (lent := {**self.own_files, **self._given}):
            return limits
        size = files.put_files(self.box.scratch, lent)
        return replace(limits, scratch_mb=limits.scratch_mb + size // MB)

    def _put_data(self, limits: Limits) -> Limits:
        if not (data := self.task.data):
            return limits
        if not data.linked:
            _copy(data, self.box.scratch)
            return replace(limits, scratch_mb=limits.scratch_mb + data.megabytes)
        for top in {name.partition("/")[0] for name in data.names}:
            with suppress(FileExistsError):
                (self.box.scratch / top).symlink_to(self.box.files / top)
        return limits

    def _ask(self, request: bytes, limits: Limits) -> ProcessResult:
        if self._process is None:
            self._process = self.start(None, 0)
            request = self.preamble() + request
        self.is_used = True
        return self._process.ask(request, limits)

    def _outcome(
        self, function: str, result: ProcessResult, reply: Reply | None, limits: Limits
    ) -> Outcome:
        failure = None
        if result.breach:
            failure = failures.of_breach(result.breach, limits)
        elif reply and reply.error:
            failure = self._explain_error(function, reply.error)
        elif result.status if self.task.runs_main else not reply:
            failure = failures.of_ending(result.status)
        verdict, problem = failure or (None, None)
        if reply and reply.continued and self.task.runs_main and not result.breach:
            verdict = None
        error = reply.error if reply and verdict == "runtime_error" and not result.breach else None
        return Outcome(
            reply.value if reply and not failure else None,
            verdict,
            problem,
            result.stdout,
            result.stderr,
            result.cpu_seconds,
            result.slept_seconds,
            self.code.language,
            status=0 if result.breach or (reply and reply.error) else max(0, result.status or 0),
            raised=error.classes if error and is_raised(error) else (),
            after=reply.after if reply and not failure else (),
        )

    def _after_exception(self, outcome: Outcome, error: Error) -> Outcome:
        """A doctest may expect any exception, but for the lack of what it is about."""
        name = error.message.removeprefix("name '").removesuffix("' is not defined")
        if error.kind == "name" and not error.file and SESSION_MARK + name in self._functions:
            verdict, problem = self._explain_error(name, Error("missing_function"))
            outcome = replace(outcome, failure=verdict, problem=problem, raised=())
        if outcome.failure != "runtime_error":
            self.restart()  # Its harness still waits for the rest of the list.
            return outcome
        raised = () if error.message == NOT_WRITTEN else error.classes
        return replace(outcome, failure=None, raised=raised)

    def _with_caught(self, outcome: Outcome, reply: Reply | None) -> Outcome:
        if not self.task.classes:
            return outcome
        caught = (*reply.caught, *filter(None, [reply.error])) if reply else ()
        return replace(outcome, caught=caught, code=self.code)

    def _explain_error(self, function: str, error: Error) -> Failure:
        missing_file = error.type in LANGUAGES[self.code.language].missing_file_errors
        if self.task.data and missing_file and error.kind == "other":
            verdict, note = failures.of_error(error, self.code)
            names = clip(", ".join(self.task.data.names), 200)
            return verdict, Note("data_not_found", note.params | {"names": names})
        if error.kind != "missing_function":
            return failures.of_error(error, self.code)
        defined = language(self.code.language).definitions(self.code.main.text)
        asked = {name.removeprefix(SESSION_MARK) for name in self._functions}
        return failures.missing_function(function, defined - asked)


def _copy(data: Data, target: Path) -> None:
    for name in data.names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(data.folder / name, target / name)


def is_raised(error: Error) -> bool:
    """Whether it can be an answer, which a starter file's own exception never is."""
    return error.kind not in _NOT_RAISED and error.message != NOT_WRITTEN


@contextmanager
def built(code: Code, task: Task, sandbox: Sandbox) -> Iterator[Program]:
    """Compile once, confined, with the `build` of the language's `program.py`.

    Raises Unusable for the student's fault and JudgeFault for ours, such as a missing tool.
    """
    if code.language != DEFAULT_LANGUAGE and not sandbox.executes:
        raise JudgeFault(
            "not_in_wasm", {"name": (task.described or LANGUAGES[code.language]).title}
        )
    build = import_module(f"{package_of(code.language)}.program").build
    with ExitStack() as resources:
        program: Program = build(code, task, sandbox, resources)
        resources.callback(program.restart)
        yield program
