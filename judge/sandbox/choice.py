"""Choose a sandbox. Only this module knows which there are, and it imports only the one chosen."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from judge.i18n import _

if TYPE_CHECKING:
    from judge.sandbox.base import Sandbox
    from judge.sandbox.model import SandboxName


def open_sandbox(name: SandboxName | None, secrets: Iterable[Path] = ()) -> Sandbox:
    """Open that sandbox, or else the portable one, which has limits but confines nothing.

    When confined, `secrets` stay unreadable even inside a folder that a runtime needs.
    """
    if name == "wasm":
        from judge.sandbox.wasm.sandbox import WasmSandbox

        return WasmSandbox(secrets)
    if name:
        from judge.sandbox.confined import ConfinedSandbox

        return ConfinedSandbox(secrets)
    from judge.sandbox.portable import PortableSandbox

    return PortableSandbox()


def default_sandbox() -> SandboxName | None:
    return native_sandbox() or (None if why_no_sandbox("wasm") else "wasm")


def native_sandbox() -> SandboxName | None:
    """For trusted code that must run whatever its language and packages are."""
    return None if why_no_sandbox("landlock") else "landlock"


def why_no_sandbox(name: SandboxName | None = None) -> str | None:
    """Why this machine lacks that sandbox, or with no name every one. None if it does not."""
    if name == "wasm":
        if find_spec("wasmtime") and find_spec("componentize_py"):
            return None
        return _('for the WebAssembly sandbox, run pip install ".[wasm]" in labjudge\'s folder')
    if name is None:
        if (linux := why_no_sandbox("landlock")) and (wasm := why_no_sandbox("wasm")):
            return _("{first}. Or, {second}").format(first=linux, second=wasm)
        return None
    if sys.platform != "linux":
        return _("it needs Linux; use WSL2 on Windows, or a Linux container or virtual machine")
    from judge.sandbox import landlock, seccomp

    if not landlock.abi():
        return _("the kernel offers no Landlock; use Linux 5.13 or later with Landlock turned on")
    if not seccomp.available():
        return _("libseccomp is missing; install the package libseccomp2")
    return None
