"""Run a test suite on a submission, one test at a time, whatever its framework.

A suite's harness runs the tests in their own order in one process, and waits for the judge before
and after each. Every request is a new token which the reply repeats, so a line that the student's
code writes to the channel is not taken for a result.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack
from importlib import import_module
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.errors import JudgeFault
from judge.languages import failures
from judge.languages.base import language
from judge.languages.failures import Failure
from judge.languages.model import Code, Outcome, Task
from judge.languages.protocol import Error
from judge.languages.suites.model import Suite, Test
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits, ProcessResult
from judge.sandbox.process import Process
from judge.values import clip

_LOADING_SECONDS = 5
"""Beyond a test's own time, for starting the framework and loading the tests."""


class Ending(Struct, frozen=True):
    how: Literal[
        "passed",
        "failed",  # An assertion.
        "error",
        "skipped",
        "timed_out",  # By the suite's own clock.
        "missing",  # The submission lacks the name in `error.message`.
        "uncompiled",  # It needs code that does not compile.
        "equals_everything",
        "tampered",
        "broken",  # The suite's own fault.
        "reached",  # It came to the code under test, and there is none.
    ]
    error: Error = Error("other")
    file: str = ""
    line: int = 0
    """With `file`, how far the test itself came."""
    credit: float | None = None
    """The share of its points that the test gave, if it gives partial credit."""
    restart: bool = False


class Event(Struct, frozen=True):
    token: str
    start: Test | None = None
    end: Ending | None = None
    lost: dict[str, Ending] | None = None
    """The last event: why tests did not start, by the beginning of their ids."""
    script: msgspec.Raw = msgspec.Raw()


class Member(NamedTuple):
    """A definition in a suite's file, and the characters that it takes up."""

    owner: str
    names: frozenset[str]
    start: int
    end: int
    implicit: bool
    """The framework uses it even if no code names it."""


class Session(ABC):
    """A suite joined to the code that it tests or, with none, to a stand-in for that."""

    def __init__(self, suite: Suite, code: Code | None) -> None:
        self.suite = suite
        self.code = code or Code(suite.language, language(suite.language).sample)
        self.notes: list[Note] = []
        self.lost: dict[str, Outcome] = {}
        self.finished = False
        """The last process came to the end of its tests."""
        self.preamble = b""
        """What a new process is sent before its first token."""
        self._process: Process | None = None

    @abstractmethod
    def start(self, only: Sequence[str] | None) -> Process:
        """A process that runs these tests, or all, as it is sent tokens."""

    @abstractmethod
    def allowance(self, limits: Limits) -> Limits:
        """The limits, with room for what the framework takes for itself."""

    def ask(self, process: Process, limits: Limits) -> tuple[ProcessResult, Event | None]:
        preamble, self.preamble = self.preamble, b""
        return exchange(process, preamble, limits)

    def loaded_together(self, test: str) -> str:
        """How the ids begin of the tests that are lost with this one, if loading it never ends."""
        return ""

    def why_not_run(self, test: str) -> Outcome | None:
        causes = (why for ids, why in self.lost.items() if test.startswith(ids) and why.failure)
        return next(causes, None)

    def begin(self, only: Sequence[str] | None) -> None:
        self.stop()
        self.lost, self.finished = {}, False
        self._process = self.start(only)

    def next_test(self, limits: Limits) -> tuple[Test, Outcome] | None:
        """Run the next test. After the last, `lost` tells why any did not start."""
        assert self._process is not None
        allowed = self.allowance(limits)
        loading = replace(
            allowed,
            cpu_seconds=allowed.cpu_seconds + _LOADING_SECONDS,
            sleep_seconds=allowed.sleep_seconds + _LOADING_SECONDS,
        )
        result, event = self.ask(self._process, loading)
        if not (event and event.start):
            self.finished = bool(event and event.lost is not None)
            lost: Mapping[str, Ending | None] = {"": event.end if event else None}
            lost = event.lost if event and event.lost is not None else lost
            self.lost = {ids: self._outcome(result, end, limits) for ids, end in lost.items()}
            self.stop()
            return None
        test = event.start
        result, event = self.ask(self._process, allowed)
        ending = event.end if event else None
        if not ending or ending.restart or result.status is not None:
            self.stop()
        return test, self._outcome(result, ending, limits)

    def all_tests(self, limits: Limits) -> Generator[tuple[Test, Outcome]]:
        """Run them up to the last, or to one that ends the process."""
        self.begin(None)
        try:
            while self.running and (ran := self.next_test(limits)):
                yield ran
        finally:
            self.stop()

    @property
    def running(self) -> bool:
        return self._process is not None

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def _outcome(self, result: ProcessResult, ending: Ending | None, limits: Limits) -> Outcome:
        """Its `value` is the Ending, if the test had one."""
        failure = None
        if result.breach:
            failure = failures.of_breach(result.breach, limits)
        elif not ending:
            failure = failures.of_ending(result.status)
        elif ending.how != "passed":
            verdict, note = self.failure(ending)
            lines = self.suite.code.get(ending.file, "").split("\n")
            line = lines[ending.line - 1].strip() if 0 < ending.line <= len(lines) else ""
            failure = verdict, Note(note.code, note.params | {"test": clip(line, 300)})
        return Outcome(
            ending,
            failure[0] if failure else None,
            failure[1] if failure else None,
            printed=result.stdout,
            stderr=result.stderr,
            cpu_seconds=result.cpu_seconds,
            slept_seconds=result.slept_seconds,
            language=self.suite.language,
        )

    def failure(self, ending: Ending) -> Failure:
        error = ending.error
        if ending.how == "missing":
            defined = language(self.suite.language).definitions(self.code.main.text)
            return failures.missing_function(clip(error.message, 80), defined)
        if ending.how != "error" and not error.file:  # An assertion's class says nothing.
            error = replace(error, type="")
        verdict, note = failures.of_error(error, self.code)
        if ending.how == "error":
            return verdict, note
        if ending.how == "uncompiled":
            return "compile_error", Note("test_uncompiled", note.params)
        verdict = "time_limit" if ending.how == "timed_out" else "wrong_answer"
        return verdict, Note(f"test_{ending.how}", note.params)


class Framework(ABC):
    """The `FRAMEWORK` of a language's `suites/framework.py`."""

    @abstractmethod
    def title(self, suite: Suite) -> str:
        """The name of what the suite is written in."""

    @abstractmethod
    def is_tests(self, text: str) -> bool:
        """Whether a file of code defines tests."""

    @abstractmethod
    def used(self, name: str, text: str, others: Collection[str]) -> Iterator[str]:
        """The files that a file of tests names and no library has, among `others` or not."""

    @abstractmethod
    def helpers(self, name: str, text: str, others: Collection[str]) -> Iterator[str]:
        """Those of the lab's other files of code that this file of a suite needs."""

    @abstractmethod
    def members(self, text: str) -> list[Member]:
        """The definitions that could be left out of a file."""

    def without(self, text: str, members: Sequence[Member]) -> str:
        """The text with empty lines in place of these members."""
        for member in members:
            gap = re.sub(r"[^\n]", "\0", text[member.start : member.end])
            text = text[: member.start] + gap + text[member.end :]
        return text.replace("\0", "")

    def libraries(self, others: Collection[str]) -> tuple[str, ...]:
        """Those of the lab's other files that are libraries for its tests."""
        return ()

    def system_packages(self, suite: Suite) -> list[str]:
        """What apt must install for the suite to run."""
        return []

    @abstractmethod
    def wanted_names(self, suite: Suite) -> frozenset[str]:
        """What the tests expect a submission to define."""

    @abstractmethod
    def open(
        self,
        suite: Suite,
        code: Code | None,
        task: Task,
        sandbox: Sandbox,
        resources: ExitStack,
        sealed: str = "",
    ) -> Session:
        """Raises Unusable if `code` cannot be run, and JudgeFault if the suite cannot.

        With `sealed` the roles are swapped: the suite is a student's, and `code` is that secret
        file of the lab's.
        """


def framework(name: str) -> Framework:
    found: Framework = import_module(f"judge.languages.{name}.suites.framework").FRAMEWORK
    return found


_decoder = msgspec.json.Decoder(Event)


def exchange(process: Process, data: bytes, limits: Limits) -> tuple[ProcessResult, Event | None]:
    """Send `data` and a token. The event is None unless the reply repeats that token."""
    token = os.urandom(8).hex()
    result = process.ask(data + token.encode(), limits)
    try:
        event = _decoder.decode(result.reply or b"")
    except (msgspec.DecodeError, ValueError, RecursionError):
        return result, None
    return result, event if event.token == token and not result.breach else None


def broken(file: str, line: int, error: Error) -> JudgeFault:
    said = ": ".join(filter(None, (error.type, error.message)))
    where = f"{file}:{line}" if line else file
    return JudgeFault("suite_broken", {"file": where, "detail": clip(said, 600)})
