"""Describe an exception by its kind and the innermost line of the student's own code."""

from __future__ import annotations

import os

from judge.languages.python.harness.values import TooLarge, quote

PROVIDED: set[str] = set()
"""The paths of the lab's own files, in which no error is placed."""


class MissingFunction(Exception):
    """The loaded code has no function of the name that a step calls."""


_KINDS: tuple[tuple[type[BaseException], str], ...] = (
    (MissingFunction, "missing_function"),
    (TooLarge, "too_large"),
    (IndexError, "index"),
    (KeyError, "key"),
    (RecursionError, "recursion"),
    (MemoryError, "memory"),
    (ZeroDivisionError, "zero_division"),
    (NameError, "name"),
    (EOFError, "input"),
    (SystemExit, "exit"),
    (PermissionError, "forbidden"),
    (ImportError, "import"),
    (SyntaxError, "syntax"),
    (TypeError, "type"),
)


def as_json(
    kind: str, name: str = "", message: str = "", file: str = "", line: int = 0, classes: str = ""
) -> str:
    texts = f'"type":{quote(name)},"message":{quote(message[:2000])},"file":{quote(file)}'
    return f'{{"kind":"{kind}",{texts},"line":{line},"classes":[{classes}]}}'


def describe(error: BaseException, folder: str) -> str:
    prefix = folder + os.sep
    file, line = "", 0
    trace = error.__traceback__
    while trace:
        path = trace.tb_frame.f_code.co_filename
        if path.startswith(prefix) and not (file and path in PROVIDED):
            file, line = path, trace.tb_lineno or 0
        trace = trace.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    kind = next((kind for base, kind in _KINDS if isinstance(error, base)), "other")
    if isinstance(error, SyntaxError):
        if (error.filename or "").startswith(prefix):
            file, line, message = error.filename or "", error.lineno or 0, error.msg
        else:
            kind = "other"  # From the student's own call of eval.
    elif isinstance(error, TypeError | AttributeError) and "NoneType" in message:
        kind = "null"
    elif isinstance(error, OverflowError) and "index-sized" in message:
        kind = "memory"  # What too long a list raises, and with 32 bits much sooner.
    elif kind == "type" and not file:
        kind = "signature"  # It failed before any line of theirs ran.
    file = file.removeprefix(prefix).replace(os.sep, "/")
    # A starter file's own exception is a RuntimeError, and must not pass for one.
    bases = type(error).__mro__[: 1 if type(error) is NotImplementedError else 20]
    classes = ",".join(quote(base.__name__) for base in bases)
    return as_json(kind, type(error).__name__, message.replace(prefix, ""), file, line, classes)
