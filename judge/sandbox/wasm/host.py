"""The process in which instances run, one after another.

An instance reaches only what is linked here: the folders of its job, clocks and random numbers.
WASI grants no network unless it is asked to, and has no way to start or signal a process.
"""

import marshal
import os
import sys
import threading
import time
from typing import NoReturn

from wasmtime import Config, Engine, Store, WasiConfig, WasmtimeError, _bindings
from wasmtime.component import Component, Linker

from judge.sandbox.wasm.messages import HEADER, Job, Kind

_STACK_BYTES = 200 << 20
"""Freeing a linked list takes about 500 bytes of it for each node."""
_LONGEST_MESSAGE = 1 << 20
_SYMLINK = "[method]descriptor.symlink-at"


class _Stop(Exception):
    """Unwinds an instance, with the kind and data of the message that says why."""


def engine() -> Engine:
    config = Config()
    config.max_wasm_stack = _STACK_BYTES
    # wasmtime wants this unused stack to be larger, and `Config` has no attribute for it.
    _bindings.wasmtime_config_async_stack_size_set(config.ptr(), 2 * _STACK_BYTES)
    if sys.platform == "linux":  # A container may run on another processor than it was built on.
        config.target = f"{os.uname().machine}-unknown-linux-gnu"
    return Engine(config)


def main() -> None:
    del sys.path[0]
    threading.stack_size(_STACK_BYTES + (8 << 20))
    threading.Thread(target=_Host(sys.argv[2]).serve).start()


class _Host:
    def __init__(self, image: str) -> None:
        self._engine = engine()
        if sys.platform == "win32":  # Under Wine, wasmtime fails to map the file.
            with open(image, "rb") as file:
                self._component = Component.deserialize(self._engine, file.read())
        else:
            self._component = Component.deserialize_file(self._engine, image)
        self._linker = _wasi_without_links(self._engine)
        self._begun, self._time_factor = 0.0, 1.0
        with self._linker.root() as root:
            root.add_func("send", self._send)
            root.add_func("receive", self._receive)
            root.add_func("cpu-seconds", self._cpu_seconds)
            root.add_func("end", lambda _store, status: _stop(Kind.ENDED, str(status)))
            root.add_func("lack", lambda _store, name: _stop(Kind.LACKS, name))

    def serve(self) -> None:
        while True:
            job = Job(*marshal.load(sys.stdin.buffer))
            with Store(self._engine) as store:
                try:
                    self._run(job, store)
                except _Stop as stop:
                    kind, text = stop.args
                except WasmtimeError as error:
                    kind, text = Kind.TRAPPED, str(error).strip().rpartition("\n")[2].strip()
                if kind != Kind.REMOVED:
                    _tell(kind, text[:200].encode())
                    marshal.load(sys.stdin.buffer)  # Until then, the judge can measure its memory.
            _tell(Kind.REMOVED)

    def _run(self, job: Job, store: Store) -> NoReturn:
        wasi = WasiConfig()
        wasi.env = job.environment.items()
        for folder, inside, writable in job.mounts:
            wasi.preopen_dir(folder, inside, writable)
        store.set_wasi(wasi)
        store.set_limits(memory_size=job.memory_bytes)
        instance = self._linker.instantiate(store, self._component)
        prepare, run = (instance.get_func(store, name) for name in ("prepare", "run"))
        assert prepare and run
        prepare(store, job.preload, not job.module)
        self._begun, self._time_factor = time.process_time(), job.time_factor
        _tell(Kind.BEGUN)
        if job.module:
            run(store, job.module, job.stdin_is_file)
        _stop(Kind.ENDED, "0")

    def _send(self, _store: object, descriptor: int, data: str) -> None:
        if descriptor not in (Kind.STDOUT, Kind.STDERR, Kind.REPLIES):
            _stop(Kind.ENDED, "1")
        for start in range(0, len(data), _LONGEST_MESSAGE):
            _tell(descriptor, data[start : start + _LONGEST_MESSAGE].encode("latin-1", "replace"))

    def _receive(self, _store: object) -> str:
        _tell(Kind.WANTS_INPUT)
        data: bytes | None = marshal.load(sys.stdin.buffer)
        if data is None:
            _stop(Kind.REMOVED, "")
        return data.decode("latin-1")

    def _cpu_seconds(self, _store: object) -> float:
        return (time.process_time() - self._begun) / self._time_factor


def _stop(kind: Kind, text: str) -> NoReturn:
    raise _Stop(kind, text)


def _tell(kind: int, data: bytes = b"") -> None:
    try:
        sys.stdout.buffer.write(HEADER.pack(kind, len(data), time.process_time()) + data)
        sys.stdout.buffer.flush()
    except OSError:
        os._exit(1)


def _wasi_without_links(engine: Engine) -> Linker:
    """An instance cannot follow a symbolic link out of its folder, but the judge could."""

    def refuse(*_arguments: object) -> None:
        _stop(Kind.ENDED, "1")

    def with_refusal(version: int, replacing: bool) -> Linker:
        linker = Linker(engine)
        linker.add_wasip2()
        linker.allow_shadowing = replacing
        with linker.root() as root, root.add_instance(f"wasi:filesystem/types@0.2.{version}") as fs:
            fs.add_func(_SYMLINK, refuse)
        return linker

    # Only an error tells which version of WASI this wasmtime has.
    for version in range(12, 100):
        try:
            with_refusal(version, replacing=False)
        except WasmtimeError:
            return with_refusal(version, replacing=True)
    raise LookupError(_SYMLINK)
