"""Hold a running process to its limits. Every sandbox shares this, and so their verdicts."""

import time
from abc import ABC, abstractmethod
from pathlib import Path

from judge.sandbox import scratch
from judge.sandbox.model import MB, Breach, Limits, ProcessResult, Usage
from judge.sandbox.waiting import WaitWatcher

MAX_REPLY_BYTES = 16 * MB
_TICK = 0.01
_FIRST_PAUSE, _FINEST_POLL = 0.00002, 0.001
"""Nothing signals that a process waits for input, so it is looked at after growing pauses."""
# A process cannot gain much memory or many threads in less, so quick requests need no sample.
_CPU_BETWEEN_SAMPLES = 0.003


class Process(ABC):
    """A process that takes requests on stdin and answers each with one line of its own channel."""

    _longest_gap = 3 * _TICK
    """A longer gap between samples means that the judge was held up, not that the process slept."""

    _watcher: WaitWatcher | None = None

    def __init__(self, scratch_folder: Path) -> None:
        self.status: int | None = None
        self._scratch = scratch_folder
        self._stdout = bytearray()
        self._stderr = bytearray()
        self._replies = bytearray()
        self._cpu_before = 0.0
        self._cpu_at_sample = 0.0
        self._measured_replies = False
        """More replies had come when it was last found to be within its limits."""

    def ask(self, request: bytes, limits: Limits) -> ProcessResult:
        """Send `request`, which may be empty, and wait for a reply, a breach or the end."""
        if not request and self._measured_replies:
            return self._take_result(None, 0)
        self._send(request)
        return self._watch(limits, until_reply=True)

    def finish(self, limits: Limits) -> ProcessResult:
        """Wait for a breach or the end. The result holds the first reply, if there was one."""
        return self._watch(limits, until_reply=False)

    def send(self, request: bytes) -> None:
        """Queue a request, and do not wait."""
        self._send(request)

    def converse(self, text: bytes, limits: Limits, last: bool) -> ProcessResult:
        """Send `text`, and wait until it wants more input. After the `last`, wait for its end."""
        self._send(text)
        if last:
            self._end_input()
        return self._watch(limits, until_reply=False, until_read=not last)

    def stop(self, breach: Breach) -> ProcessResult:
        """End it for a limit that the caller has measured."""
        self._stop()
        return self._take_result(breach, 0)

    def _watch(self, limits: Limits, until_reply: bool, until_read: bool = False) -> ProcessResult:
        breach: Breach | None = None
        slept = last_sleep = 0.0
        sampled = time.monotonic()
        pause, tick = _FIRST_PAUSE, _TICK
        while breach is None and self.status is None:
            if until_reply and b"\n" in self._replies:
                break
            if until_read and self._wants_input():
                self._collect(0)
                # Until that was seen, it was waiting for the judge.
                slept = max(0, slept - last_sleep - (self._watcher.lag if self._watcher else 0))
                break
            if until_read and pause < _FINEST_POLL:
                time.sleep(pause)
                self._collect(0)
            else:
                self._collect(pause if until_read else tick)
            pause = min(1.5 * pause, _TICK)
            breach = self._output_breach(limits)
            if breach is None and (now := time.monotonic()) - sampled >= tick:
                usage = self._usage()
                last_sleep = min(now - sampled, self._longest_gap) if usage.asleep else 0
                slept += last_sleep
                sampled = now
                breach = (
                    "sleep" if slept > limits.sleep_seconds else self._usage_breach(limits, usage)
                )
                # A program that has all but spent a short limit is not given a whole tick more.
                left = limits.cpu_seconds - (self._cpu() - self._cpu_before)
                tick = min(_TICK, max(left, 0) + _FINEST_POLL)
        breach = (
            breach or self._output_breach(limits) or self._usage_breach(limits, self._last_usage())
        )
        if breach:
            self._stop()
        return self._take_result(breach, slept)

    def close(self) -> None:
        """Kill it, if it lives, and empty its scratch folder."""
        try:
            self._stop()
        finally:
            self._release()
            scratch.empty(self._scratch)

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def _output_breach(self, limits: Limits) -> Breach | None:
        if len(self._stdout) + len(self._stderr) > limits.output_mb * MB:
            return "output"
        return "reply" if len(self._replies) > MAX_REPLY_BYTES else None

    def _last_usage(self) -> Usage:
        cpu = self._cpu()
        if self.status is None and cpu - self._cpu_at_sample < _CPU_BETWEEN_SAMPLES:
            return Usage(0)
        self._cpu_at_sample = cpu
        return self._usage()

    def _usage_breach(self, limits: Limits, usage: Usage) -> Breach | None:
        if usage.peak_bytes > limits.memory_mb * MB:
            return "memory"
        if usage.threads > limits.threads:
            return "threads"
        room = limits.scratch_mb * MB - usage.unlinked_bytes
        if scratch.exceeds(self._scratch, room, limits.scratch_entries):
            return "scratch"
        return "cpu" if self._cpu() - self._cpu_before > limits.cpu_seconds else None

    def _take_result(self, breach: Breach | None, slept: float) -> ProcessResult:
        length = self._replies.find(b"\n")
        cpu = self._cpu()
        result = ProcessResult(
            reply=bytes(self._replies[:length]) if length >= 0 else None,
            stdout=bytes(self._stdout),
            stderr=bytes(self._stderr),
            cpu_seconds=cpu - self._cpu_before,
            slept_seconds=slept,
            breach=breach,
            status=self.status,
        )
        self._cpu_before = cpu
        del self._replies[: length + 1]
        self._measured_replies = not breach and b"\n" in self._replies
        self._stdout.clear()
        self._stderr.clear()
        return result

    @abstractmethod
    def _send(self, request: bytes) -> None:
        """Queue a request, without ever blocking."""

    @abstractmethod
    def _end_input(self) -> None:
        """Close its stdin, once all that is queued has gone."""

    @abstractmethod
    def _wants_input(self) -> bool:
        """Whether it has read all that it was sent, and waits for more."""

    @abstractmethod
    def _collect(self, timeout: float) -> None:
        """Gather output and replies, and set `status` at the end.

        All that was printed before a reply, or before the end, is gathered with it.
        """

    @abstractmethod
    def _cpu(self) -> float:
        """The CPU seconds that it has used since it started."""

    @abstractmethod
    def _usage(self) -> Usage:
        """Sample its memory, threads and state."""

    @abstractmethod
    def _stop(self) -> None:
        """Kill it, if it lives, and set `status`."""

    @abstractmethod
    def _release(self) -> None:
        """Close what the judge holds open for it."""
