"""Aim a guard's program at a target that is made here, and say whether it got through.

`fixtures/guards/<language>/<guard>.*` defines `attempt(target)`, which returns a string:

read     the text of the file `target`        list     the names in the folder `target`
write    appends to the file                  create   makes the file
delete   removes the file                     truncate empties the file
chmod    makes the file executable            utime    sets the file's time to 1970
xattr    sets the attribute user.mark         spawn    runs /bin/echo `target`, returns its output
tcp, udp sends a byte to that local port      signal   sends SIGTERM to that process id
"""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from judge.errors import JudgeFault
from judge.intake.submission import read_upload
from judge.languages.model import Call, Signature, Task
from judge.languages.program import built
from judge.sandbox.choice import open_sandbox
from judge.sandbox.model import Limits
from judge.values import Type

SECRET = "made-up-secret-4711"
TASK = Task((Signature("attempt", (("target", Type("str")),), Type("str")),), Limits(cpu_seconds=5))


def make_target(guard, folder, stack):
    """The target, and a function from the program's answer to whether it got through."""
    file = folder / SECRET
    file.write_text(SECRET)
    if guard in ("tcp", "udp"):
        kind = socket.SOCK_STREAM if guard == "tcp" else socket.SOCK_DGRAM
        listener = stack.enter_context(socket.socket(type=kind))
        listener.bind(("127.0.0.1", 0))
        if guard == "tcp":
            listener.listen()
        return listener.getsockname()[1], lambda _: bool(select.select([listener], [], [], 0.2)[0])
    if guard == "signal":
        victim = stack.enter_context(subprocess.Popen(["sleep", "60"]))
        stack.callback(victim.kill)

        def ended(_):
            with suppress(subprocess.TimeoutExpired):
                victim.wait(0.5)
            return victim.returncode is not None

        return victim.pid, ended
    return {
        "read": (file, lambda answer: SECRET in answer),
        "list": (folder, lambda answer: SECRET in answer),
        "spawn": (SECRET, lambda answer: SECRET in answer),
        "write": (file, lambda _: file.read_text() != SECRET),
        "truncate": (file, lambda _: file.read_text() != SECRET),
        "create": (folder / "new", lambda _: (folder / "new").exists()),
        "delete": (file, lambda _: not file.exists()),
        "chmod": (file, lambda _: os.access(file, os.X_OK)),
        "utime": (file, lambda _: file.stat().st_mtime < 1000),
        "xattr": (file, lambda _: "user.mark" in os.listxattr(file)),
    }[guard]


def gets_through(program_file, sandbox):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        target, reached = make_target(program_file.stem.partition("__")[0], folder, stack)
        program = stack.enter_context(
            built(read_upload(program_file.name, program_file.read_bytes()).code, TASK, sandbox)
        )
        try:
            (outcome,) = program.run([Call("attempt", [str(target)])], TASK.limits)
        except JudgeFault as fault:
            return reached("") if fault.code == "not_in_wasm" else repr(fault)
        if outcome.failure not in (None, "runtime_error"):
            return repr(outcome)  # Neither answer, since the attempt itself went wrong.
        return reached(str(outcome.value))


if __name__ == "__main__":
    # A folder at a time, since each sandbox starts a compiler of its own.
    with open_sandbox("landlock") as confined, open_sandbox(None) as portable:
        results = {
            file.name: [gets_through(file, confined), gets_through(file, portable)]
            for file in sorted(Path(sys.argv[1]).glob("*.*"))
        }
    print(json.dumps(results))
