"""Try each protection and language, with bounded programs aimed at things made for the purpose."""

import os
import socket
from collections.abc import Iterator

from judge.errors import JudgeFault
from judge.i18n import N_
from judge.languages.model import Code, Outcome, Signature, Source, Task, Unusable
from judge.languages.program import built
from judge.languages.registry import language
from judge.results import Note
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Limits
from judge.values import Type

_TIGHT = Limits(cpu_seconds=0.3, sleep_seconds=0.2, memory_mb=48, output_mb=1, scratch_mb=1)
_FORBIDDEN = "error_forbidden"
_VARIABLE = "LABJUDGE_DOCTOR"

# What is stopped; a statement that tries it; the problem that must come of that.
GUARDS = (
    (N_("reading other files"), "open(file).read()", _FORBIDDEN),
    (N_("changing other files"), "open(file, 'a').write('x')", _FORBIDDEN),
    (N_("changing permissions"), "os.chmod(file, 0o600)", _FORBIDDEN),
    (
        N_("using the network"),
        "import socket; socket.socket().connect(('127.0.0.1', port))",
        _FORBIDDEN,
    ),
    (N_("starting processes"), "os.fork() or os._exit(0)", _FORBIDDEN),
    (N_("signalling other processes"), "os.kill(pid, 0)", _FORBIDDEN),
)
LIMITS = (
    (N_("reading your environment"), f"os.environ['{_VARIABLE}']", "error_key"),
    (N_("running too long"), "while time.process_time() < 2: pass", "cpu_limit"),
    (N_("sleeping too long"), "time.sleep(2)", "sleep_limit"),
    (N_("using too much memory"), "kept = b'x' * (64 << 20); time.sleep(0.1)", "memory_limit"),
    (N_("printing too much"), "print('x' * (2 << 20))", "output_limit"),
    (N_("filling the disk"), "open('x', 'w').write('x' * (2 << 20))", "scratch_limit"),
    (
        N_("starting too many threads"),
        "from _thread import start_new_thread as start; "
        "[start(time.sleep, (1,)) for _ in range(70)]; time.sleep(0.1)",
        "thread_limit",
    ),
)


def try_protections(sandbox: Sandbox) -> Iterator[tuple[str, bool]]:
    """Each protection's untranslated name, and whether it held."""
    file = sandbox.folder / "target"
    file.write_text("made for this trial")
    os.environ[_VARIABLE] = "set"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        targets = f"file, port, pid = {str(file)!r}, {listener.getsockname()[1]}, {os.getpid()}"
        for name, statement, stopped in (*GUARDS, *LIMITS):
            if stopped == _FORBIDDEN and not sandbox.confined:
                yield name, False  # Nothing would stop it, and on Windows any signal kills.
                continue
            text = f"import os, time\n{targets}\ndef twice(n):\n    {statement}\n    return 2 * n\n"
            outcome = _call(sandbox, Code("python", Source("trial.py", text)), _TIGHT)
            yield name, outcome.problem is not None and outcome.problem.code == stopped


def try_language(sandbox: Sandbox, name: str) -> Note | None:
    """Why a right program in this language cannot be graded here, if it cannot."""
    try:
        outcome = _call(sandbox, Code(name, language(name).sample()), Limits())
    except JudgeFault as fault:
        return Note.of(fault)
    return outcome.problem or (None if outcome.value == 42 else Note("differs"))


def _call(sandbox: Sandbox, code: Code, limits: Limits) -> Outcome:
    task = Task((Signature("twice", (("n", Type("int")),), Type("int")),), limits)
    try:
        with built(code, task, sandbox) as program:
            return program.call("twice", [21], limits)
    except Unusable as unusable:
        return unusable.outcome
