"""Name the way a step failed: its verdict, and a note that points at the student's own line."""

import bisect
import re
import signal
from typing import Any

from judge.languages.model import NOT_WRITTEN, Code, Provided
from judge.languages.protocol import Error
from judge.languages.registry import LANGUAGES
from judge.notes import Note
from judge.results import Verdict
from judge.sandbox.model import Breach, Limits
from judge.values import clip

Failure = tuple[Verdict, Note]

_ERROR_VERDICTS: dict[str, Verdict] = {
    "memory": "memory_limit",
    "too_large": "output_limit",
    "missing_function": "compile_error",
    "syntax": "compile_error",
}
_SIGNALS = {int(number): number.name for number in signal.Signals}


def of_breach(breach: Breach, limits: Limits) -> Failure:
    failures: dict[Breach, tuple[Verdict, str, float]] = {
        "cpu": ("time_limit", "cpu_limit", limits.cpu_seconds),
        "sleep": ("time_limit", "sleep_limit", limits.sleep_seconds),
        "memory": ("memory_limit", "memory_limit", limits.memory_mb),
        "output": ("output_limit", "output_limit", limits.output_mb),
        "reply": ("output_limit", "error_too_large", 0),
        "scratch": ("output_limit", "scratch_limit", limits.scratch_mb),
        "threads": ("runtime_error", "thread_limit", limits.threads),
    }
    verdict, code, limit = failures[breach]
    return verdict, Note(code, {"limit": round(limit, 2)})


def of_error(error: Error, code: Code) -> Failure:
    if error.message == NOT_WRITTEN:
        return "runtime_error", Note("not_written", locate(code, error.file, error.line))
    params = {"type": clip(error.type, 80), "message": clip(error.message, 1000)}
    for name, start in LANGUAGES[code.language].known_errors.items():
        params |= {"variant": name} if re.match(start, params["message"]) else {}
    note = Note(f"error_{error.kind}", params | locate(code, error.file, error.line))
    return _ERROR_VERDICTS.get(error.kind, "runtime_error"), note


def of_ending(status: int | None) -> Failure:
    """The failure of a process that gave no reply that we can read."""
    if status is None:
        return "runtime_error", Note("garbled")
    if status < 0:
        return "runtime_error", Note("crashed", {"signal": _SIGNALS.get(-status, str(-status))})
    return "runtime_error", Note("exited", {"status": status})


def locate(code: Code, file: str, line: int) -> dict[str, Any]:
    """The file, line, notebook cell and text of a place in the student's code, if it is one."""
    source = next((each for each in (code.main, *code.helpers) if each.name == file), None)
    lines = source.text.split("\n") if source else []
    if not source or isinstance(source, Provided) or not 1 <= line <= len(lines):
        return {}
    place = {"file": file, "line": line, "source": clip(lines[line - 1].strip(), 200)}
    if source.cells:
        cell, start = source.cells[bisect.bisect(source.cells, line, key=lambda c: c[1]) - 1]
        place |= {"cell": cell, "line": line - start + 1}
    return place


def missing_function(name: str, defined: set[str]) -> Failure:
    found = near_miss(name, defined)
    if found:
        return "compile_error", Note("misspelt_function", {"function": name, "found": found})
    return "compile_error", Note("missing_function", {"function": name})


def near_miss(name: str, defined: set[str]) -> str | None:
    """The definition that looks like a misspelling of `name`."""
    from difflib import get_close_matches

    def bare(text: str) -> str:
        return re.sub("_", "", text).lower()

    spellings = {bare(each): each for each in sorted(defined - {name})}
    matches = get_close_matches(bare(name), spellings, 1, 0.8)
    return spellings[matches[0]] if matches else None
