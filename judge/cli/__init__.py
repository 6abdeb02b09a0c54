"""The command line: parse, call, show."""

import gc
import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from judge.cli.arguments import chosen_language, parse
from judge.errors import JudgeFault, UsageError
from judge.i18n import _, speaking

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run `labjudge` with these arguments, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with speaking(chosen_language(argv)):
        options = parse(argv)
        command = _load(options.command)
        from judge.cli.console import complain, interrupt_on

        try:
            with interrupt_on(signal.SIGTERM):
                status: int = command.run(options)
            sys.stdout.flush()
            return status
        except BrokenPipeError:
            sys.stdout = io.StringIO()
            return 141
        except (UsageError, JudgeFault, OSError) as error:
            return complain(error)
        except KeyboardInterrupt:
            print("\n" + _("Stopped."), file=sys.stderr)
            return 130


def _load(command: str) -> ModuleType:
    """Start-up is most of what a student waits for, so each command imports only what it needs.

    Modules are never garbage, so the collector is kept from going through them, now and at exit.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        return import_module(f"judge.cli.{command}")
    finally:
        gc.freeze()
        if collecting:
            gc.enable()
