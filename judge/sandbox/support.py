"""Whether this machine can confine a process."""

import sys

from judge.i18n import _


def obstacle() -> str | None:
    """Why there can be no sandbox here, or None."""
    if sys.platform != "linux":
        return _("it needs Linux; use WSL2 on Windows, or a Linux container or virtual machine")
    from judge.sandbox import landlock, seccomp

    if not landlock.abi():
        return _("the kernel offers no Landlock; use Linux 5.13 or later with Landlock turned on")
    if not seccomp.available():
        return _("libseccomp is missing; install the package libseccomp2")
    return None
