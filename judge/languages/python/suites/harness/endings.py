"""Say how a test ended, and whose fault that is."""

from __future__ import annotations

import builtins
import json
import re
import traceback
import unittest
from typing import Any

import pytest

from judge.languages.python.harness import errors
from judge.languages.python.harness.equality import EqualsEverything
from judge.languages.python.suites.harness.loading import Importer
from judge.languages.python.suites.harness.processes import NotPython
from judge.languages.python.suites.harness.stand_ins import Reached, State

SKIPS = (unittest.SkipTest, pytest.skip.Exception, pytest.xfail.Exception)
_BUILT_IN = {*vars(builtins)}
_NOISE = re.compile(r"\n\s*Use -v to get more diff| at 0x[0-9a-f]+(?=>)|, use '-vv' to show")


class Tampered(BaseException):
    """The student's code changed how tests are checked."""


def frames(error: BaseException) -> list[tuple[str, int]]:
    found = traceback.walk_tb(error.__traceback__)
    return [(frame.f_code.co_filename, line) for frame, line in found]


def by_student(error: BaseException | None, importer: Importer) -> bool:
    """Whether it came out of the student's code, if only before a framework passed it on."""
    for _ in range(5):
        if error and any(importer.is_students(file) for file, _line in frames(error)):
            return True
        error = error and error.__context__
    return False


def describe(error: BaseException, importer: Importer, entered: bool = True) -> dict[str, Any]:
    """An Ending. `entered` is false for an error in a test's set-up."""
    if isinstance(error, pytest.Collector.CollectError) or hasattr(error, "cause"):
        error = error.__cause__ or error
    file, line = next((each for each in frames(error) if importer.is_suites(each[0])), ("", 0))
    told = json.loads(errors.describe(error, importer.root))
    told["message"] = _NOISE.sub("", told["message"])
    told["kind"] = (
        "type"
        if told["kind"] == "signature" and "argument" not in told["message"]
        else told["kind"]
    )
    how = "error"
    if name := _missing_name(error, importer):
        how, told["message"] = "reached" if importer.stands_in else "missing", name
    elif isinstance(error, EqualsEverything | Tampered):
        how = "tampered" if isinstance(error, Tampered) else "equals_everything"
        told |= {"type": "", "file": ""}
    elif isinstance(error, SKIPS):
        how = "skipped"
    elif isinstance(error, AssertionError | pytest.fail.Exception):
        how = "failed"
    elif not by_student(error, importer) and _is_suites_fault(error, importer, entered):
        how = "broken"
        if isinstance(error, pytest.FixtureLookupError):
            told["message"] = error.msg or f"fixture {error.argname!r} not found"
    return {"how": how, "error": told, "file": file, "line": line}


def _missing_name(error: BaseException, importer: Importer) -> str | None:
    if isinstance(error, Reached):
        return str(error)
    if by_student(error, importer):
        return None
    if isinstance(error, AttributeError) and any(
        error.obj is m for m in importer.subjects.values()
    ):
        return error.name
    if isinstance(error, AttributeError):  # As `mock.patch` words it.
        found = re.match(r"<module '([\w.]+)' .* does not have the attribute '(\w+)'", str(error))
        return found[2] if found and found[1] in importer.subjects else None
    if type(error) is ImportError and error.name in importer.subjects:
        return next(iter(re.findall(r"name '(\w+)'", str(error))), None)
    if type(error) is NameError and any(error.name in each[2] for each in importer.wanted.values()):
        return error.name
    return None


def _is_suites_fault(error: BaseException, importer: Importer, entered: bool) -> bool:
    if isinstance(error, pytest.FixtureLookupError | NotPython | ModuleNotFoundError):
        return True
    if type(error) is NameError:
        # One that an earlier test was to set is missing because that test failed.
        setters = (code for module in importer.suite.values() for code in _codes(module))
        return error.name not in _BUILT_IN and not any(_sets(c, error.name) for c in setters)
    if isinstance(error, AttributeError) and isinstance(error.obj, unittest.TestCase):
        return str(error.name).startswith("assert") and not hasattr(
            unittest.TestCase, error.name or ""
        )
    untouched = importer.stands_in and not importer.read_source
    return untouched and not State.ever_reached and (not entered or isinstance(error, OSError))


def _codes(code: Any) -> list[Any]:
    return [code, *(c for each in code.co_consts if hasattr(each, "co_code") for c in _codes(each))]


def _sets(code: Any, name: str | None) -> bool:
    import dis

    steps = dis.get_instructions(code) if name in code.co_names else ()
    return any(s.opname in ("STORE_GLOBAL", "STORE_NAME") and s.argval == name for s in steps)
