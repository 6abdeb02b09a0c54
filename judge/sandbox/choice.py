"""Choose a sandbox. Only this module knows which there are, and it imports only the one chosen."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from judge.i18n import _

if TYPE_CHECKING:
    from judge.sandbox.base import Sandbox


def open_sandbox(confined: bool, secrets: Iterable[Path] = ()) -> Sandbox:
    """Open the Linux sandbox, or else the portable one, which has limits but confines nothing.

    When confined, `secrets` stay unreadable even inside a folder that a runtime needs.
    """
    if confined:
        from judge.sandbox.confined import ConfinedSandbox

        return ConfinedSandbox(secrets)
    from judge.sandbox.portable import PortableSandbox

    return PortableSandbox()


def why_no_sandbox() -> str | None:
    """Why this machine cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return _("it needs Linux; use WSL2 on Windows, or a Linux container or virtual machine")
    from judge.sandbox import landlock, seccomp

    if not landlock.abi():
        return _("the kernel offers no Landlock; use Linux 5.13 or later with Landlock turned on")
    if not seccomp.available():
        return _("libseccomp is missing; install the package libseccomp2")
    return None
