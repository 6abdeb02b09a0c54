"""The standard streams, `dup`, `pipe` and /dev/null, of which WASI has only the first."""

import builtins
import errno
import io
import os
import stat
import sys
from collections.abc import Callable
from itertools import count
from typing import Any, NoReturn

import wit_world

_REPLIES = 3
_FIRST_NUMBER = 1000
"""Above those of real files."""
_CHUNK = 1 << 16
_PROMPT_WRITES = 200
"""So many of a step's flushes go out at once. Later ones are gathered, as each costs a message."""
_PATHS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
_real: Any = type(os)("real")
vars(_real).update(vars(os), open_file=io.open)


class _Pipe:
    """Gives what was written to it, and never waits."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = bytearray(data)

    def read(self, size: int) -> bytes:
        part = bytes(self.data[:size])
        del self.data[:size]
        return part

    def write(self, data: bytes) -> None:
        self.data += data

    def flush(self) -> None:
        return

    def size(self) -> int:
        return len(self.data)


class _Null(_Pipe):
    def write(self, data: bytes) -> None:
        return


class _Input(_Null):
    def __init__(self, is_file: bool) -> None:
        super().__init__()
        self._is_file, self._ended = is_file, False

    def read(self, size: int) -> bytes:
        self._fill(size if self._is_file else min(size, 1))
        return super().read(size)

    def size(self) -> int:
        self._fill(sys.maxsize if self._is_file else 0)
        return super().size()

    def _fill(self, size: int) -> None:
        while len(self.data) < size and not self._ended:
            _flush()
            more = wit_world.receive().encode("latin-1")
            self.data += more
            self._ended = not more


class _Output(_Pipe):
    def __init__(self, number: int) -> None:
        super().__init__()
        self._number, self._writes = number, 0

    def write(self, data: bytes) -> None:
        if self._number == _REPLIES:
            _flush()
        self.data += data
        self._writes += 1
        if self._writes < _PROMPT_WRITES or len(self.data) >= _CHUNK:
            self._send()

    def flush(self) -> None:
        self._send()
        self._writes = 0

    def _send(self) -> None:
        while self.data:
            wit_world.send(self._number, self.read(_CHUNK).decode("latin-1"))


class _RealFile(_Pipe):
    """A file that another descriptor was made to stand for."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self._number = number

    def write(self, data: bytes) -> None:
        _write_whole(self._number, data)


_outputs = [_Output(number) for number in (1, 2, _REPLIES)]
_table: dict[int, _Pipe] = {}
_numbers = count(_FIRST_NUMBER)


class _File(io.RawIOBase):
    """What `io.FileIO` is to a real descriptor."""

    def __init__(self, number: int, mode: str, closes: bool) -> None:
        self.name, self.mode, self._closes = number, mode, closes

    def fileno(self) -> int:
        return self.name

    def readable(self) -> bool:
        return "r" in self.mode

    def writable(self) -> bool:
        return "r" not in self.mode

    def readinto(self, buffer: Any) -> int:
        data = _stream(self.name).read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        return _write(self.name, data)

    def close(self) -> None:
        if self._closes and not self.closed:
            _table.pop(self.name, None)
        super().close()


class _Unbuffered(io.FileIO):
    def write(self, data: Any) -> int:
        return _write_whole(self.fileno(), data)


def install() -> None:
    """The standard streams lead nowhere until `connect`."""
    _table.update(enumerate(_Null() for _ in range(_REPLIES + 1)))
    vars(os).update(
        read=_either(_real.read, lambda number, size: _stream(number).read(size)),
        write=_either(_write_whole, _write_now),
        close=_either(_real.close, _close),
        fstat=_either(_real.fstat, _status),
        isatty=_either(_real.isatty, lambda _number: False),
        open=_open_descriptor,
        stat=_status_of_path,
        closerange=_close_range,
        dup=lambda number: _add(_target(number)),
        dup2=_dup2,
        pipe=lambda: (_add(pipe := _Pipe()), _add(pipe)),
        _exit=end,
    )
    vars(io)["open"] = vars(builtins)["open"] = _open
    streams = {
        "stdin": _open(0, errors="surrogateescape", closefd=False),
        "stdout": _open(1, "w", errors="surrogateescape", closefd=False),
        "stderr": _open(2, "w", 1, errors="backslashreplace", closefd=False),
    }
    for name, stream in streams.items():
        vars(sys)[name] = vars(sys)[f"__{name}__"] = stream


def connect(stdin_is_file: bool) -> None:
    sys.stdout.flush()
    _table.update(enumerate((_Input(stdin_is_file), *_outputs)))


def end(status: int) -> NoReturn:
    _flush()
    wit_world.end(status)
    raise AssertionError


def _flush() -> None:
    for output in _outputs:
        output.flush()


def _is_ours(number: object) -> bool:
    return isinstance(number, int) and (0 <= number <= _REPLIES or number >= _FIRST_NUMBER)


def _either(real: Callable[..., Any], ours: Callable[..., Any]) -> Callable[..., Any]:
    return lambda number, *rest: (ours if _is_ours(number) else real)(number, *rest)


def _stream(number: int) -> _Pipe:
    if number not in _table:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return _table[number]


def _target(number: int) -> _Pipe:
    return _stream(number) if _is_ours(number) else _RealFile(number)


def _add(stream: _Pipe) -> int:
    _table[number := next(_numbers)] = stream
    return number


def _write(number: int, data: Any) -> int:
    data = bytes(memoryview(data))
    _stream(number).write(data)
    return len(data)


def _write_whole(number: int, data: Any) -> int:
    """WASI takes a few kilobytes at a time, where Linux takes all that is written to a file."""
    view, done = memoryview(data).cast("B"), 0
    while done < len(view):
        done += _real.write(number, view[done:])
    return done


def _write_now(number: int, data: Any) -> int:
    size = _write(number, data)
    _stream(number).flush()
    return size


def _close(number: int) -> None:
    _stream(number)
    del _table[number]


def _close_range(low: int, high: int) -> None:
    for number in [each for each in _table if low <= each < high]:
        del _table[number]


def _dup2(number: int, other: int, inheritable: bool = True) -> int:
    if other == 0 and not _is_ours(number):  # The file is often closed before it is read.
        _table[0] = _Pipe(io.FileIO(number, closefd=False).readall())
    else:
        _table[other] = _target(number)
    return other


def _status(number: int) -> os.stat_result:
    stream = _stream(number)
    return os.stat_result((stat.S_IFIFO, id(stream), 0, 1, 0, 0, stream.size(), 0, 0, 0))


def _status_of_path(path: Any, **named: Any) -> Any:
    if str(path) == os.devnull:
        return os.stat_result((stat.S_IFCHR, 0, 0, 1, 0, 0, 0, 0, 0, 0))
    return _real.stat(path, **named)


def _device(path: object) -> int | None:
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if name == os.devnull:
        return _add(_Null())
    return _add(_stream(_PATHS[name])) if isinstance(name, str) and name in _PATHS else None


def _open_descriptor(path: Any, *rest: Any, **named: Any) -> int:
    return _device(path) or int(_real.open(path, *rest, **named))


def _open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Any = None,
) -> Any:
    if "b" not in mode and encoding in (None, "locale"):
        encoding = "utf-8"
    if not _is_ours(number := _device(file) or file):
        if not buffering and "b" in mode:
            return _Unbuffered(file, mode, closefd, opener)
        return _real.open_file(file, mode, buffering, encoding, errors, newline, closefd, opener)
    raw = _File(number, mode, closefd)
    if not buffering:
        return raw
    buffered: Any = io.BufferedReader(raw) if raw.readable() else io.BufferedWriter(raw)
    if "b" in mode:
        return buffered
    text = io.TextIOWrapper(buffered, encoding, errors, newline, line_buffering=buffering == 1)
    vars(text)["mode"] = mode
    return text
