"""What every command does at the terminal."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from judge.errors import JudgeFault, UsageError
from judge.i18n import _
from judge.notes import Note
from judge.reports.wording import sentence
from judge.sandbox.choice import why_no_sandbox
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


def confine_own_code(declined: bool) -> bool:
    """Whether to confine one's own code. It is run even without a sandbox, with a warning."""
    reason = "--no-sandbox" if declined else why_no_sandbox()
    if reason:
        print(_("Running without the sandbox: {reason}.").format(reason=reason), file=sys.stderr)
    return not reason


def require_sandbox(declined: bool) -> bool:
    if not declined and (reason := why_no_sandbox()):
        message = _(
            "Other people's code needs the sandbox, and there is none here: {reason}. "
            "To run it anyway, with your own rights, add --no-sandbox."
        )
        raise UsageError(message.format(reason=reason))
    return not declined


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
