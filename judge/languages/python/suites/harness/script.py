"""Be the `python` that a test has started."""

from __future__ import annotations

import atexit
import io
import marshal
import os
import runpy
import sys
import tempfile
import threading
import traceback
from typing import Any

from judge.languages.python.harness.channel import Channel, flush
from judge.languages.python.suites.harness.modules import Compiled


class _Input(io.RawIOBase):
    """The stdin of a script that the test talks with. It hands the turn back when it runs dry."""

    def __init__(self, channel: Channel, data: bytes) -> None:
        self._channel, self._data, self._ended = channel, data, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (self._data or self._ended):
            self._channel.reply("{}")
            self._data, self._ended = self._channel.receive()
        part, self._data = self._data[: len(buffer)], self._data[len(buffer) :]
        buffer[: len(part)] = part
        return len(part)


def warm_up() -> None:
    __import__("pkgutil")  # `runpy` would, for each script.


def main() -> None:
    channel, root = Channel(), os.getcwd()
    argv, test_root, folder, environment, merges, secret = channel.receive()
    data, ended = channel.receive()
    channel.take_stdin()
    data = data.replace(test_root.encode(), root.encode())
    if ended:
        with tempfile.TemporaryFile(dir=root) as file:
            file.write(data)
            file.seek(0)
            os.dup2(file.fileno(), 0)
    else:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Input(channel, data)), "utf-8")
    if merges:
        os.dup2(1, 2)
        sys.stderr = sys.stdout
    os.environ.update({key: each.replace(test_root, root) for key, each in environment.items()})
    os.chdir(folder.replace(test_root, root))
    compiled = Compiled(root, marshal.loads(secret) if secret else {})
    sys.meta_path.insert(0, compiled)
    status = _run([word.replace(test_root, root) for word in argv], compiled)
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    flush()
    os._exit(status & 0xFF)


def _run(argv: list[str], compiled: Compiled) -> int:
    first, *rest = argv
    path = os.path.abspath(first)
    sys.path.insert(0, os.getcwd() if first in ("-m", "-c") else os.path.dirname(path))
    sys.path[1:1] = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = [first, *rest[1:]] if first in ("-m", "-c") else argv
    try:
        if first == "-m":
            runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
            return 0
        if first == "-c":
            code = compile(rest[0], "<string>", "exec")
        elif (known := compiled.code_at(path)) is None:
            with open(path, "rb") as file:
                code = compile(file.read(), path, "exec", dont_inherit=True)
        else:
            code = known
        module = sys.modules["__main__"] = type(sys)("__main__")
        vars(module).update(__file__=path, exit=sys.exit, quit=sys.exit)
        exec(code, vars(module))
    except SystemExit as exit:
        if isinstance(exit.code, int | None):
            return exit.code or 0
        print(exit.code, file=sys.stderr)
    except BaseException as error:
        traceback.print_exception(type(error), error, getattr(error.__traceback__, "tb_next", None))
    else:
        return 0
    return 1
