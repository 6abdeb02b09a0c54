"""The Linux sandbox: Landlock, seccomp and resource limits on children of warm parents."""

import glob
import math
import os
import resource
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from judge.sandbox import landlock, policy, seccomp
from judge.sandbox.base import Box, Sandbox
from judge.sandbox.confined_process import ConfinedProcess
from judge.sandbox.model import MB, Access, Command, Executable, Limits, Script
from judge.sandbox.parent_link import REPLIES, ParentLink
from judge.sandbox.process import Process
from judge.sandbox.runtime import CORES, PACKAGE, clean_environment

_ONLY_EXECUTES = Script("")


class ConfinedSandbox(Sandbox):
    confined = True

    def __init__(self, secrets: Iterable[Path]) -> None:
        super().__init__()
        self.secrets = frozenset(path.resolve() for path in (*secrets, PACKAGE, self.folder))
        self._parents: dict[Script, list[ParentLink]] = {}
        self._least_parents = 1

    def idle_parent(self, script: Script) -> ParentLink:
        parents = self._parents.setdefault(script, [])
        while all(parent.busy for parent in parents) or len(parents) < self._least_parents:
            parents.append(ParentLink(script))
            self.resources.callback(parents[-1].close)
        return next(parent for parent in parents if not parent.busy)

    def hurry(self, script: Script, side_by_side: int = 1) -> None:
        self.idle_parent(script)
        self._least_parents = side_by_side

    def _new_box(self, folder: Path, access: Access) -> Box:
        return _ConfinedBox(self, folder, access)


class _ConfinedBox(Box):
    def __init__(self, sandbox: ConfinedSandbox, folder: Path, access: Access) -> None:
        super().__init__(folder)
        self._sandbox = sandbox
        self._access = access
        ruleset = landlock.ruleset(self._grants(), sandbox.secrets)
        self._held = ruleset, os.open(self.scratch, os.O_PATH)
        for descriptor in self._held:
            sandbox.resources.callback(os.close, descriptor)

    def _grants(self) -> list[tuple[str, int]]:
        read = [*" ".join(policy.READABLE).split(), *self._access.read, str(self.files)]
        execute = [*self._access.execute]
        if execute:
            execute += [path for pattern in policy.LOADERS for path in glob.glob(pattern)]
            execute.append(str(self.files))
        return [
            *((path, landlock.READ) for path in read),
            *((path, landlock.EXECUTE) for path in execute),
            *((path, landlock.WRITE) for path in (*policy.WRITABLE, str(self.scratch))),
        ]

    def start(self, command: Command, limits: Limits, stdin: bytes | None = None) -> Process:
        children = self._access.children
        executes = isinstance(command, Executable)
        stdin_file = None
        if stdin is not None:
            stdin_file = self.folder / "stdin"
            stdin_file.write_bytes(stdin)
        parent = self._sandbox.idle_parent(
            command if isinstance(command, Script) else _ONLY_EXECUTES
        )
        process = ConfinedProcess(parent, self.scratch, children)
        try:
            reserves = isinstance(command, Executable) and command.reserves_memory
            for kind, limit in _resource_limits(limits, reserves, children):
                resource.prlimit(process.pid, kind, limit)
            if children:  # Other workers may be waiting for this compiler, their cores idle.
                os.sched_setaffinity(process.pid, CORES)
            program = seccomp.for_child(process.pid, executes, children)
            process.connect(stdin_file, lambda ends: parent.send_job(program, [*ends, *self._held]))
            if isinstance(command, Executable):
                own = REPLIES | {"TMPDIR": str(self.scratch)} | command.environment
                parent.send_command(command.argv, clean_environment() | own)
        except BaseException:
            process.close()
            raise
        return process


@lru_cache(64)
def _resource_limits(
    limits: Limits, reserves_memory: bool, children: bool
) -> tuple[tuple[int, tuple[int, int]], ...]:
    """Backstops, set above the limits so that a breach is first measured and then named."""
    wanted = {
        resource.RLIMIT_FSIZE: limits.scratch_mb * MB + 1,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: policy.OPEN_FILES,
        resource.RLIMIT_STACK: policy.STACK_MB * MB,
    }
    if not reserves_memory:
        wanted[resource.RLIMIT_AS] = (limits.memory_mb + policy.RESERVE_MB) * MB
    if children:
        wanted[resource.RLIMIT_CPU] = math.ceil(limits.cpu_seconds) + 1
    bounded = []
    for kind, value in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        bounded.append((kind, (value, value)))
    return tuple(bounded)
