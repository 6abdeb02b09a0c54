"""Try each protection and language, with bounded programs aimed at things made for the purpose."""

import os
import socket
from collections.abc import Iterator

from judge.errors import JudgeFault
from judge.languages.base import ProtectionTargets, language
from judge.languages.model import Call, Code, Outcome, Signature, Task, Unusable
from judge.languages.program import built
from judge.languages.registry import DEFAULT_LANGUAGE, LANGUAGES
from judge.notes import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits
from judge.values import Type

_TIGHT = Limits(cpu_seconds=0.3, sleep_seconds=0.2, memory_mb=48, output_mb=1, scratch_mb=1)
_VARIABLE = "LABJUDGE_DOCTOR"


def try_protections(sandbox: Sandbox) -> Iterator[tuple[str, bool]]:
    """Each protection's untranslated name, and whether it held."""
    file = sandbox.folder / "target"
    file.write_text("made for this trial")
    os.environ[_VARIABLE] = "set"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        targets = ProtectionTargets(file, listener.getsockname()[1], os.getpid(), _VARIABLE)
        for name, source, problem in language(DEFAULT_LANGUAGE).protection_trials(targets):
            if problem == "error_forbidden" and not sandbox.confined:
                yield name, False  # Nothing would stop it, and on Windows any signal kills.
                continue
            yield name, _is_stopped(sandbox, Code(DEFAULT_LANGUAGE, source), problem)


def _is_stopped(sandbox: Sandbox, code: Code, problem: str) -> bool:
    try:
        found = _call(sandbox, code, _TIGHT).problem
    except JudgeFault as fault:
        if fault.code != "not_in_wasm":
            raise
        return problem == "thread_limit"  # It can start none at all.
    if found and sandbox.name == "wasm" and found.params.get("type") == "FileNotFoundError":
        return problem == "error_forbidden"  # There the machine's files do not exist.
    return found is not None and found.code == problem


def try_language(sandbox: Sandbox, name: str) -> Note | None:
    """Why a right program in this language cannot be graded here, if it cannot."""
    try:
        code = Code(name, language(name).sample)
        if LANGUAGES[name].commands:  # Building any program runs the sample too.
            with built(code, Task((), Limits(), True, described=LANGUAGES[name]), sandbox):
                return None
        outcome = _call(sandbox, code, Limits())
    except JudgeFault as fault:
        return Note.of(fault)
    return outcome.problem or (None if outcome.value == 42 else Note("differs"))


def _call(sandbox: Sandbox, code: Code, limits: Limits) -> Outcome:
    task = Task((Signature("twice", (("n", Type("int")),), Type("int")),), limits)
    try:
        with built(code, task, sandbox) as program:
            return program.run([Call("twice", [21])], limits)[0]
    except Unusable as unusable:
        return unusable.outcome
