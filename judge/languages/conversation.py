"""A running program as someone at a terminal meets it: it prints, waits, and is typed to."""

from msgspec import Struct
from msgspec.structs import replace

from judge.sandbox.model import MB, Limits, ProcessResult
from judge.sandbox.process import Process


class Turn(Struct, frozen=True):
    """What a program printed until it waited or ended, and what was then typed."""

    printed: bytes
    typed: bytes | None = None
    """None where it ended. Empty where it was told that the input has ended."""


class Conversation:
    """One run, in turns. The limits hold for all of its turns together."""

    def __init__(self, process: Process, limits: Limits) -> None:
        self.turns: list[Turn] = []
        self._process, self._limits = process, limits
        self._results: list[ProcessResult] = []
        self._cpu = self._slept = 0.0
        self._bytes = 0
        self._closed = False
        self._go_on(b"")

    @property
    def ended(self) -> bool:
        return self._results[-1].status is not None

    @property
    def printed(self) -> bytes:
        """Since it was last typed to."""
        return self.turns[-1].printed

    def type(self, text: bytes, last: bool = False) -> None:
        """Hand over input, and let it run until it waits again. After the `last`, it ends."""
        if not self.ended:
            self.turns[-1] = Turn(self.printed, text)
            self._closed = last
            self._go_on(text)

    def finish(self) -> ProcessResult:
        """End its input, and give the whole run as one result."""
        self.type(b"", last=True)
        results = self._results
        return replace(
            results[-1],
            reply=next((each.reply for each in results if each.reply is not None), None),
            stdout=b"".join(each.stdout for each in results),
            stderr=b"".join(each.stderr for each in results),
            cpu_seconds=self._cpu,
            slept_seconds=self._slept,
        )

    def _go_on(self, text: bytes) -> None:
        left = replace(
            self._limits,
            cpu_seconds=self._limits.cpu_seconds - self._cpu,
            sleep_seconds=self._limits.sleep_seconds - self._slept,
        )
        result = self._process.converse(text, left, self._closed)
        self._cpu += result.cpu_seconds
        self._slept += result.slept_seconds
        self._bytes += len(result.stdout) + len(result.stderr)
        if self._bytes > left.output_mb * MB and not result.breach:
            result = self._process.stop("output")
        self._results.append(result)
        self.turns.append(Turn(result.stdout))
