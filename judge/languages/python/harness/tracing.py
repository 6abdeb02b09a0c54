"""Follow a run through the student's file: its lines, and the variables that each one changes."""

from __future__ import annotations

import sys
from itertools import islice

from judge.languages.python.harness.values import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

MOST_STEPS = 60
"""Of a longer run, the first and the last steps are kept."""
_LAST_STEPS = 15
_MOST_EVENTS = 3000
_MOST_ITEMS, MOST_CHARACTERS, MOST_VARIABLES = 20, 80, 16
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}
_NOT_DATA = ("function", "module", "type", "builtin_function_or_method")
_HIDDEN_FUNCTIONS = ("<listcomp>", "<genexpr>", "<dictcomp>", "<setcomp>", "<lambda>")
_TO_ITSELF = b"\x8c\x01"
"""Python 3.11's jump in `while True: pass`, for which it reports no line."""


class Endless(BaseException):
    """The run has taken all the steps that it may."""


class Tracer:
    """`enter` is for `sys.settrace`. Only with `shown` are the steps themselves kept."""

    def __init__(self, path: str, shown: bool) -> None:
        self._path, self._shown = path, shown
        self._lines: set[int] = set()
        self._types: dict[str, set[str]] = {}
        self._steps: list[dict[str, Any]] = []
        self._frames: list[dict[str, Any]] = []
        """For each call in progress, its variables as text and its latest step."""
        self._events = self._printed = 0

    def enter(self, frame: FrameType, _event: str, _value: object) -> Any:
        code = frame.f_code
        if code.co_filename != self._path:
            return None
        if self._shown and code.co_name in _HIDDEN_FUNCTIONS:
            return self._count
        frame.f_trace_opcodes = sys.version_info[:2] == (3, 11) and _TO_ITSELF in code.co_code
        self._frames.append({"variables": {}, "step": None, "raised": False})
        if self._shown and code.co_name != "<module>":
            self._begin(frame, frame.f_lineno)["call"] = code.co_name
        return self._follow

    def _count(self, *_event: object) -> Any:
        self._events += 1
        if self._events > _MOST_EVENTS:
            raise Endless
        return self._count

    def _follow(self, frame: FrameType, event: str, value: Any) -> Any:
        self._count()
        if event == "opcode":
            return self._follow
        variables = {
            name: each
            for name, each in frame.f_locals.items()
            if name[0] not in "._" and type(each).__name__ not in _NOT_DATA
        }
        self._lines.add(frame.f_lineno)
        if not self._shown:
            for name, each in variables.items():
                self._types.setdefault(name, set()).add(type(each).__name__)
            return self._follow
        own = self._frames[-1]
        step = self._close(frame, variables)
        if event == "line":
            own["raised"] = False
            self._begin(frame, frame.f_lineno)
        elif event == "exception" and step and not issubclass(value[0], StopIteration):
            own["raised"], step["raised"] = True, value[0].__name__
        elif event == "return":
            if step and not own["raised"] and frame.f_code.co_name != "<module>":
                step["returned"] = brief(value)
            self._frames.pop()
        return self._follow

    def _begin(self, frame: FrameType, line: int) -> dict[str, Any]:
        step = self._frames[-1]["step"] = {"line": line, "depth": len(self._frames) - 1}
        self._steps.append(step)
        return step

    def _close(self, frame: FrameType, variables: dict[str, Any]) -> dict[str, Any] | None:
        """Note what the frame's latest line has done. After a call, that is a step of its own."""
        own = self._frames[-1]
        before, step = own["variables"], own["step"]
        now = {name: brief(each) for name, each in variables.items()} if step else {}
        if not step:  # What a module has before its first line is not the student's.
            own["variables"] = {name: brief(each) for name, each in variables.items()}
            return None
        if step is not self._steps[-1]:
            step = self._begin(frame, step["line"])
        own["variables"] = now
        changed = ((name, text) for name, text in now.items() if before.get(name) != text)
        step.setdefault("changed", {}).update(islice(changed, MOST_VARIABLES))
        printed = getattr(sys.stdout, "getvalue", str)()
        if new := printed[self._printed :]:
            step["printed"] = new[:MOST_CHARACTERS]
        self._printed = len(printed)
        return step

    def as_json(self, ending: Any) -> str:
        """`ending` has an `error` if the run ended in one."""
        error, line = getattr(ending, "error", None), 0
        trace = error.__traceback__ if isinstance(error, Exception) else None
        while trace:
            line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == self._path else line
            trace = trace.tb_next
        missing = [*str(error).split("'"), ""][1] if isinstance(error, NameError) else ""
        missing = missing if missing.isascii() and missing.isidentifier() else ""
        seen = {
            "lines": self._lines,
            "types": self._types,
            "failing_line": line,
            "missing": missing,
        }
        return _json({"seen": seen, "steps": self._kept(self._events > _MOST_EVENTS)})

    def _kept(self, is_cut: bool) -> list[dict[str, Any]]:
        steps = self._steps
        if is_cut and steps:
            steps = steps[:MOST_STEPS]
            steps[-1]["goes_on"] = True
        elif len(steps) > MOST_STEPS:
            first, resumed = steps[: MOST_STEPS - _LAST_STEPS], steps[-_LAST_STEPS]
            changed: dict[str, str] = {}
            for step in steps[len(first) : 1 - _LAST_STEPS]:
                if step["depth"] == resumed["depth"]:
                    changed = ({} if "call" in step else changed) | step.get("changed", {})
            resumed |= {"skipped": len(steps) - MOST_STEPS, "changed": changed}
            steps = first + steps[-_LAST_STEPS:]
        return steps


def brief(value: Any, depth: int = 3) -> str:
    """A value in a few characters. None of the student's own methods is run for it."""
    kind = type(value)
    if kind is int and value.bit_length() > 200:
        return "…"
    if kind in (int, float, bool, type(None), range):
        return repr(value)
    if kind is str:
        text = repr(value[:MOST_CHARACTERS])
    elif not depth:
        text = "…"
    elif base := next((each for each in _BRACKETS if issubclass(kind, each)), None):
        text = _items(value, base, depth)
    elif kind.__name__ == "deque" and kind.__module__ == "collections":
        text = f"deque({_items([*islice(value, _MOST_ITEMS + 1)], list, depth)})"
    elif kind.__module__ == "numpy" and hasattr(value, "tolist"):
        text = brief(value.tolist(), depth) if value.size <= 1000 else "array(…)"
    elif fields := _fields(value):
        parts = (f"{name}={brief(each, depth - 1)}" for name, each in fields.items())
        text = f"{kind.__name__}({', '.join(islice(parts, _MOST_ITEMS))})"
    else:
        text = f"<{kind.__name__}>"
    return text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 1] + "…"


def _fields(value: object) -> dict[str, Any]:
    try:
        return dict(object.__getattribute__(value, "__dict__"))
    except (AttributeError, TypeError):
        return {}


def _items(value: Any, base: Any, depth: int) -> str:
    if base is dict:
        pairs = islice(dict.items(value), _MOST_ITEMS)
        parts = [f"{brief(key, depth - 1)}: {brief(each, depth - 1)}" for key, each in pairs]
    else:
        parts = [brief(each, depth - 1) for each in islice(base.__iter__(value), _MOST_ITEMS)]
    if base is set and not parts:
        return "set()"
    parts += ["…"] if base.__len__(value) > _MOST_ITEMS else []
    opening, closing = _BRACKETS[base][0], _BRACKETS[base][1]
    return opening + ", ".join(parts) + ("," if base is tuple and len(parts) == 1 else "") + closing


def _json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{quote(key)}:{_json(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | set):
        return f"[{','.join(map(_json, value))}]"
    return quote(value) if isinstance(value, str) else str(value).lower()
