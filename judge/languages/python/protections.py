"""The bounded programs with which `doctor` tries each protection of the sandbox."""

from collections.abc import Iterator

from judge.i18n import N_
from judge.languages.base import ProtectionTargets, ProtectionTrial
from judge.languages.model import Source

_FORBIDDEN = "error_forbidden"

# What is stopped; a statement that tries it; the problem that must come of that.
GUARDS = (
    (N_("reading other files"), "open(file).read()", _FORBIDDEN),
    (N_("changing other files"), "open(file, 'a').write('x')", _FORBIDDEN),
    (
        N_("changing permissions"),
        "os.chmod(file, 0o700)\n    if not os.stat(file).st_mode & 0o100: raise PermissionError",
        _FORBIDDEN,
    ),
    (
        N_("using the network"),
        "import socket; socket.socket().connect(('127.0.0.1', port))",
        _FORBIDDEN,
    ),
    (N_("starting processes"), "os.fork() or os._exit(0)", _FORBIDDEN),
    (N_("signalling other processes"), "os.kill(pid, 0)", _FORBIDDEN),
)
LIMITS = (
    (N_("reading your environment"), "os.environ[variable]", "error_key"),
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


def trials(targets: ProtectionTargets) -> Iterator[ProtectionTrial]:
    file, *others = targets
    setting = f"import os, time\nfile, port, pid, variable = {(str(file), *others)!r}"
    for name, statement, problem in (*GUARDS, *LIMITS):
        text = f"{setting}\ndef twice(n):\n    {statement}\n    return 2 * n\n"
        yield ProtectionTrial(name, Source("trial.py", text), problem)
