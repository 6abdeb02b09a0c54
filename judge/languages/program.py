"""A built submission, called input by input through its language's harness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from msgspec.structs import replace

from judge.languages import failures
from judge.languages.failures import Failure
from judge.languages.model import Code, Outcome, Signature, Task
from judge.languages.registry import language
from judge.languages.replies import Error, read_reply
from judge.results import Note
from judge.sandbox import scratch
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.model import Limits, Turn
from judge.sandbox.process import Process
from judge.values import clip

_NOT_RAISED = ("recursion", "signature", "exit", "syntax")
"""Failures that only happen to be exceptions in one language."""
_FILE_NOT_FOUND = ("FileNotFoundError", "FileNotFoundException", "NoSuchFileException")


class Program(ABC):
    """Calls share a process until `restart`, and the harness loads the code afresh for each."""

    process_per_case = True
    """False where the harness's own isolation stands in for a fresh process."""

    def __init__(self, code: Code, task: Task, box: Box) -> None:
        self.code = code
        self.task = task
        self.box = box
        self.notes: list[Note] = []
        self.wasted_seconds = 0.0
        """Time that building spent on student code that did not end."""
        self.broken_rules: dict[str, Note] = {}
        """By function. One that breaks a rule is never called."""
        self._functions = {function.name: function for function in task.functions}
        self._process: Process | None = None
        if task.data:
            task.data.install(box)

    @abstractmethod
    def start(self, stdin: bytes | None, nonce: int) -> Process:
        """A new process: one that awaits requests or, given `stdin`, runs the whole program."""

    @abstractmethod
    def request(self, function: Signature, args: list[Any], nonce: int, first: bool) -> bytes:
        """The bytes that ask for one call. `first` is true for a process's first."""

    def allowance(self, limits: Limits) -> Limits:
        """The limits, with room for what the runtime takes for itself."""
        return limits

    def explain_ending(self, turn: Turn) -> Failure:
        """Why a process ended without a reply."""
        return failures.of_ending(turn.status)

    def call(self, function: str, args: list[Any], limits: Limits, nonce: int = 0) -> Outcome:
        """`nonce` seeds the program's random numbers, where the language allows it."""
        if broken := self.broken_rules.get(function):
            return Outcome(failure="compile_error", problem=broken)
        allowed = self.furnish(self.allowance(limits))
        if self.task.whole_program:
            with self.start(args[0].encode(), nonce) as process:
                turn = process.finish(allowed)
        else:
            first = self._process is None
            self._process = self._process or self.start(None, nonce)
            request = self.request(self._functions[function], args, nonce, first)
            turn = self._process.ask(request, allowed)
        reply = read_reply(turn.reply) if turn.reply is not None else None
        failure = None
        if turn.breach:
            failure = failures.of_breach(turn.breach, limits)
        elif reply and reply.error:
            failure = self._explain_error(function, reply.error)
        elif turn.status if self.task.whole_program else not reply:
            failure = self.explain_ending(turn)
        if not reply or reply.spent or turn.status is not None:
            self.restart()
        verdict, problem = failure or (None, None)
        if problem and reply and reply.went_on and not turn.breach:
            verdict = None
        value = reply.value if reply and not failure else None
        error = reply.error if reply and verdict == "runtime_error" and not turn.breach else None
        return Outcome(
            value,
            verdict,
            problem,
            turn.stdout,
            turn.stderr,
            turn.cpu_seconds,
            turn.slept_seconds,
            self.code.language,
            raised=error.classes if error and _is_raised(error) else (),
        )

    def furnish(self, limits: Limits) -> Limits:
        """Make the scratch folder ready for an input. Copied data files get their own room."""
        if self._process:
            scratch.empty(self.box.scratch)
        if not (data := self.task.data):
            return limits
        data.furnish(self.box)
        room = 0 if data.linked else data.megabytes
        return replace(limits, scratch_mb=limits.scratch_mb + room)

    def skim(self, calls: Sequence[tuple[str, list[Any]]], limits: Limits) -> list[Outcome]:
        """The outcomes of as many of the first calls as return plainly within one call's time.

        The requests go out together, which is far quicker, but leaves it unclear which call
        printed or spent what. So this is for unscored inputs, and `call` takes up the rest.
        """
        functions = [self._functions[function] for function, _args in calls]
        if self.task.whole_program or not calls or any(each.may_print for each in functions):
            return []
        if self.broken_rules:
            return []
        allowed = self.furnish(self.allowance(limits))
        first = self._process is None
        self._process = self._process or self.start(None, 0)
        requests = b"".join(
            self.request(functions[index], args, index, first and not index)
            for index, (_function, args) in enumerate(calls)
        )
        outcomes: list[Outcome] = []
        seconds = 0.0
        while len(outcomes) < len(calls) and seconds < limits.cpu_seconds:
            turn = self._process.ask(b"" if outcomes else requests, allowed)
            reply = read_reply(turn.reply) if turn.reply and not turn.breach else None
            if not reply or reply.error or reply.spent or turn.status is not None:
                break
            outcomes.append(Outcome(reply.value, language=self.code.language))
            seconds += turn.cpu_seconds + turn.slept_seconds
        self.restart()
        return outcomes

    def adopt(self, process: Process) -> None:
        """Give the next calls to a process that is already waiting for requests."""
        self._process = process

    def restart(self) -> None:
        """End the current process, if there is one; the next call starts another."""
        process, self._process = self._process, None
        if process:
            process.close()

    def _explain_error(self, function: str, error: Error) -> Failure:
        if self.task.data and error.type in _FILE_NOT_FOUND and error.kind == "other":
            verdict, note = failures.of_error(error, self.code)
            names = clip(", ".join(self.task.data.names), 200)
            return verdict, Note("data_not_found", note.params | {"names": names})
        if error.kind != "missing_function":
            return failures.of_error(error, self.code)
        defined = language(self.code.language).definitions(self.code.main.text)
        return failures.missing_function(function, defined - self._functions.keys())


def _is_raised(error: Error) -> bool:
    """Whether it can be an answer, which a starter file's own exception never is."""
    return error.kind not in _NOT_RAISED and error.message != failures.NOT_WRITTEN


@contextmanager
def built(code: Code, task: Task, sandbox: Sandbox) -> Iterator[Program]:
    with ExitStack() as resources:
        program = language(code.language).build(code, task, sandbox, resources)
        resources.callback(program.restart)
        yield program
