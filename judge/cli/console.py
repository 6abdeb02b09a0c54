"""What every command does at the terminal."""

import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from judge.errors import JudgeFault, UsageError
from judge.i18n import _
from judge.notes import Note
from judge.reports.wording import sentence
from judge.sandbox.choice import default_sandbox, why_no_sandbox
from judge.sandbox.model import SandboxName
from judge.text import visible

Item = TypeVar("Item")


def complain(error: UsageError | JudgeFault | OSError) -> int:
    """Say what went wrong, and give the exit status for it."""
    if isinstance(error, UsageError):
        message, status = str(error), 2
    elif isinstance(error, JudgeFault):
        message, status = sentence(Note.of(error)), 3
    else:
        message, status = sentence(Note("system", {"detail": str(error)})), 3
    print(f"labjudge: {visible(message)}", file=sys.stderr)
    return status


def sandbox_for_own_code(options: Namespace) -> SandboxName | None:
    """One's own code is run even where there is no sandbox, with a warning."""
    if options.sandbox:
        return require_sandbox(options)
    if reason := "--no-sandbox" if options.no_sandbox else why_no_sandbox():
        print(_("Running without the sandbox: {reason}.").format(reason=reason), file=sys.stderr)
    return None if reason else default_sandbox()


def require_sandbox(options: Namespace) -> SandboxName | None:
    """The sandbox that the flags choose. Only --no-sandbox gives none."""
    if options.no_sandbox:
        return None
    if not (reason := why_no_sandbox(options.sandbox)):
        return options.sandbox or default_sandbox()
    message = _(
        "Other people's code needs the sandbox, and there is none here: {reason}. "
        "To run it anyway, with your own rights, add --no-sandbox."
    )
    if options.sandbox:
        message = _("--sandbox {name} cannot be used here: {reason}.")
    raise UsageError(message.format(name=options.sandbox, reason=reason))


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    def tracked() -> Iterator[Item]:
        columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task(escape(label), total=total)
            for item in items:
                progress.advance(task)
                yield item

    return tracked()


class TerminalProgress:
    """Shows a class's run: its opening lines, and then a bar with this label."""

    def __init__(self, label: str) -> None:
        self._label = label

    def say(self, line: str) -> None:
        print(line, flush=True)  # Or each forked worker would print it again.

    def track(self, students: Iterable[Item], total: int) -> Iterable[Item]:
        return with_progress(students, total, self._label)


@contextmanager
def interrupt_on(number: signal.Signals) -> Iterator[None]:
    """Treat a signal like Ctrl-C, so that everything is tidied on the way out."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
