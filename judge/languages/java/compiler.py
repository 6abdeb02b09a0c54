"""A sandbox's warm javac, which is confined and never runs what it compiles."""

import base64
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.languages import protocol, toolchain
from judge.languages.java.jdk import SHORT_LIVED, TRUSTED_LIMITS, Jdk, open_jdk
from judge.languages.java.language import LANGUAGE
from judge.languages.model import Provided, Source, Unusable
from judge.languages.protocol import Error, read_reply
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits, ProcessResult
from judge.sandbox.process import Process

LIMITS = Limits(cpu_seconds=10, sleep_seconds=30, memory_mb=1024)
_HEAP = ("-Xmx512m", "-Xms64m")
_USUAL_PACKAGE = re.compile(r"\bjava\.(?:lang|util)\.(?=[A-Z])")

_compilers: dict[Sandbox, "Compiler"] = {}


def compiler_of(sandbox: Sandbox) -> "Compiler":
    if sandbox not in _compilers:
        _compilers[sandbox] = Compiler(sandbox)
        sandbox.resources.callback(_compilers.pop, sandbox)
    return _compilers[sandbox]


class Diagnostic(NamedTuple):
    error: Error
    code: str
    at: int
    """Its place in the file's text."""

    @property
    def file(self) -> str:
        return self.error.file


class Compiler:
    def __init__(self, sandbox: Sandbox, with_libraries: Jdk | None = None) -> None:
        """Code may use all that is in the harness of `with_libraries`."""
        self.jdk = with_libraries or open_jdk(sandbox)
        self._libraries = [str(self.jdk.harness)] if with_libraries else []
        self._sandbox = sandbox
        self._box = sandbox.resources.enter_context(sandbox.box(self.jdk.access))
        self._server: Process | None = None

    def compile(self, sources: Sequence[Source]) -> bytes | Error:
        """The bundle of classes, or the first error."""
        found = self.attempt(sources)
        return found if isinstance(found, bytes) else found[0].error

    def attempt(self, sources: Sequence[Source]) -> bytes | list[Diagnostic]:
        """The bundle of classes, or every error."""
        was_warm = self._server is not None
        result = (self._server or self._start()).ask(_request(sources), LIMITS)
        reply = read_reply(result.reply) if result.reply and not result.breach else None
        if reply and isinstance(reply.value, list):
            texts = {label(source): source.text for source in sources}
            return [_diagnostic(texts.get(each[0], ""), *each) for each in reply.value]
        if reply and not reply.restart:
            return base64.b64decode(reply.value)
        self._stop()
        # Only a server that has seen nobody else's code can show that this code is to blame.
        if was_warm and result.breach != "cpu":
            return self.attempt(sources)
        if reply or result.breach:
            raise Unusable(Note("compile_limit"))
        raise toolchain.fault("java", result)

    def _start(self) -> Process:
        main = ("labjudge.CompileServer", *self._libraries)
        command = self.jdk.command(self._box, *SHORT_LIVED, *_HEAP, *main)
        self._server = server = self._box.start(command, LIMITS)
        # Added after the start, so that it is done before the server's parent is closed.
        self._sandbox.resources.callback(self._stop)
        if not _compiled(result := server.ask(_request([LANGUAGE.sample]), TRUSTED_LIMITS)):
            self._stop()
            raise toolchain.fault("java", result)
        return server

    def _stop(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()


def _compiled(result: ProcessResult) -> bool:
    reply = read_reply(result.reply or b"")
    return bool(reply and isinstance(reply.value, str) and not result.breach)


def _diagnostic(text: str, file: str, line: int, at: int, code: str, message: str) -> Diagnostic:
    error = Error("syntax", "", _USUAL_PACKAGE.sub("", message), file, line)
    before = text.encode("utf-16-le", "replace")[: 2 * max(at, 0)]  # As Java counts characters.
    return Diagnostic(error, code, len(before.decode("utf-16-le", "replace")))


def _request(sources: Sequence[Source]) -> bytes:
    files = [(label(source), (_identifier(source.name), source.text)) for source in sources]
    return protocol.tokens([files])


def label(source: Source) -> str:
    """The harness places no error in a file whose name starts with a slash."""
    return f"/{source.name}" if isinstance(source, Provided) else source.name


def _identifier(file_name: str) -> str:
    """A legal class name for a file. From JDK 25, a file of bare methods is such a class."""
    stem = PurePosixPath(file_name).stem
    return stem if re.fullmatch(r"[A-Z]\w*", stem, re.ASCII) else "Submission"
