"""The suite harness's two jobs: compile a suite, or run it with pytest, test by test.

pytest is imported, configured and run on a sample in the warm parent. A child only collects.
"""

from __future__ import annotations

import builtins
import errno
import functools
import inspect
import json
import marshal
import os
import random
import sys
import tempfile
import threading
import unittest
from collections import Counter
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest import nodes, python
from _pytest.config import _prepareconfig
from _pytest.main import wrap_session
from _pytest.skipping import evaluate_xfail_marks
from gradescope_utils.autograder_utils import decorators, files  # noqa: F401

from judge.languages.python.harness import errors, event_loop
from judge.languages.python.harness.channel import Channel, streams_intact
from judge.languages.python.suites.harness import endings, guards, processes, stand_ins
from judge.languages.python.suites.harness.loading import Importer
from judge.languages.python.suites.harness.stand_ins import StandIn, State

_UNUSED_PLUGINS = (
    "cacheprovider doctest faulthandler junitxml pastebin setuponly setupplan stepwise terminal "
    "threadexception unraisableexception warnings"
)
_TOKEN_BYTES = 16


@functools.cache
def _configured() -> tuple[pytest.Config, list[guards.Watched], list[guards.Watched]]:
    # Nothing here shows a traceback, and making one reads and parses every file on the way.
    nodes.Node._repr_failure_py = lambda *_args, **_keywords: ""  # type: ignore[method-assign,assignment]
    python.PyobjMixin.reportinfo = lambda self: (self.path, 0, self.name)  # type: ignore[method-assign]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    off = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
    options = ["-s", "--assert=plain", "--noconftest", "--disable-plugin-autoload"]
    config = _prepareconfig([*off, *options, "-c", os.devnull, "--rootdir=."])
    config.option.assertmode, config.option.verbose = "rewrite", 0
    config.option.tbstyle, config.option.fulltrace, config.option.showlocals = "no", False, False
    config.pluginmanager.register(_Writer(), "terminalreporter")
    return config, guards.frameworks(), guards.shared()


class _Writer:
    """All that pytest's messages need of its terminal."""

    def __init__(self) -> None:
        from _pytest._io import TerminalWriter

        self._tw = TerminalWriter(open(os.devnull, "w"))  # noqa: SIM115


def warm_up() -> None:
    _configured()


def main() -> None:
    channel = Channel()
    channel.take_stdin()
    job, *details = channel.receive()
    if job == "compile":
        channel.reply(_compile(*details))
    else:
        _Run(channel, *details).run()
    channel.read(1)


def _compile(texts: dict[str, str], as_tests: bool) -> str:
    codes = {}
    for name, text in texts.items():
        try:
            if as_tests:
                codes[name] = guards.compile_tests(text, name)
            else:  # Without its docstrings.
                codes[name] = compile(text, name, "exec", dont_inherit=True, optimize=2)
        except Exception as error:
            said, line = getattr(error, "msg", str(error)), getattr(error, "lineno", 0) or 0
            return f'{{"error":{errors.as_json("syntax", type(error).__name__, said, name, line)}}}'
    return f'{{"bytecode":"{marshal.dumps(codes).hex()}"}}'


class _Run:
    """The pytest plugin that takes the tests in turn, and tells the judge of each."""

    def __init__(self, channel: Channel, job: dict[str, Any]) -> None:
        self._channel, self._job, self._root = channel, job, os.getcwd()
        self._token = channel.read(_TOKEN_BYTES).decode()
        self._config, self._strict, self._loose = _configured()
        self._importer = Importer(self._root, job, self._undo_tampering)
        self._lost: dict[str, Any] = {}
        self._raised: list[BaseException] = []
        self._subtest = ""
        self._case: unittest.TestCase | None = None
        self._entered = self._returned = False

    def run(self) -> None:
        config, root = self._config, Path(self._root)
        self._settle_in()
        config._rootpath = root
        object.__setattr__(config.invocation_params, "dir", root)
        config.args = [str(root / name) for name in self._job["tests"]]
        plugins = config.pluginmanager
        plugins.register(self)
        plugins._dirpath2confmods.clear()
        try:
            for name in self._job["plugins"]:
                plugins.import_plugin(name)
            plugins._set_initial_conftests(
                config.args,
                False,
                False,
                root,
                root,
                root,
                "prepend",
                consider_namespace_packages=False,
            )
            wrap_session(config, self._session)
        except BaseException as error:
            self._lose("", error)
        self._send({"lost": self._lost})

    def _settle_in(self) -> None:
        """Make the process look to the tests as it does at home."""
        root, importer = self._root, self._importer
        homes = {os.path.join(root, *path.split("/")[:-1]) for path in importer.wanted}
        sys.path[:0] = [root, *sorted(homes - {root})]
        sys.meta_path.insert(0, importer)
        sys.argv = ["pytest"]
        tempfile.tempdir = os.path.join(root, ".tmp")
        os.mkdir(tempfile.tempdir)
        self._config.option.basetemp = os.path.join(tempfile.tempdir, "pytest")
        files.SUBMISSION_BASE = root
        files.check_submitted_files.__defaults__ = (root,)
        random.seed(0)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(0)
        event_loop.install()
        processes.install(self._ask_for_script)
        guards.excuse_matchers(importer.is_suites)
        importer.keep_students_out()
        unittest.case._ShouldStop.__init__ = self._stopping()  # type: ignore[attr-defined]

    def _stopping(self) -> Any:
        """unittest takes this exception for a pass."""

        def created(*_args: object) -> None:
            if self._importer.is_students(sys._getframe(1).f_code.co_filename):
                self._raised.append(endings.Tampered())

        return created

    def _send(self, event: dict[str, Any], answered: bool = False) -> Any:
        self._channel.reply(json.dumps(event | {"token": self._token}, ensure_ascii=False))
        answer = self._channel.receive() if answered else None
        self._token = self._channel.read(_TOKEN_BYTES).decode()
        return answer

    def _ask_for_script(self, turn: dict[str, Any]) -> Any:
        frame: Any = sys._getframe()
        while frame and not self._importer.is_suites(frame.f_code.co_filename):
            if self._importer.is_students(frame.f_code.co_filename):
                raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
            frame = frame.f_back
        if self._importer.stands_in:
            stand_ins.reach("python")
            return b"", b"", 0
        return self._send({"script": turn}, answered=True) if turn else None

    def _undo_tampering(self) -> bool:
        importer = self._importer
        undone = [each.restore(lambda file: not importer.is_suites(file)) for each in self._strict]
        return any(undone + [each.restore(importer.is_students) for each in self._loose])

    def _lose(self, ids: str, error: BaseException) -> None:
        self._lost.setdefault(ids, endings.describe(error, self._importer, entered=False))

    def _session(self, config: pytest.Config, session: pytest.Session) -> None:
        try:
            config.hook.pytest_collection(session=session)
        except BaseException as error:
            return self._lose("", error)
        self._loose = [*self._loose, *guards.own(self._importer.suite_modules)]
        seen, only = Counter[str](), self._job["only"] and {*self._job["only"]}
        tests = []
        for item in filter(self._is_test, session.items):
            name = item.nodeid.partition("[")[0]
            seen[name] += 1
            if only is None or f"{name}#{seen[name]}" in only:
                tests.append((f"{name}#{seen[name]}", item))
        following = [*(item for _id, item in tests[1:]), None]
        for (name, item), after in zip(tests, following, strict=False):
            self._send({"start": {"id": name} if only else self._about(name, item)})
            self._send({"end": self._run_test(item, after)})
        return None

    def _is_test(self, item: Any) -> bool:
        """Not what the tests only import, nor a unittest file's helper whose name has `test`."""
        function = getattr(item, "function", None)
        if function is None or not self._importer.is_suites(
            guards.file_of(inspect.unwrap(function))
        ):
            return False
        needs = {*item._fixtureinfo.argnames} - {*item._fixtureinfo.name2fixturedefs, "request"}
        cases = (v for v in vars(item.module).values() if type(v) is type)
        return not (needs and any(issubclass(each, unittest.TestCase) for each in cases))

    def _about(self, name: str, item: Any) -> dict[str, Any]:
        function, called = item.function, item.originalname
        marked = {key.strip("_"): value for key, value in vars(function).items()}
        owners = (
            each.__name__ for each in inspect.getmro(item.cls or object) if called in vars(each)
        )
        mark = evaluate_xfail_marks(item)
        graded = marked.keys() & {"weight", "number", "visibility", "tags"}
        if State.listed and any(
            "empty parameter" in str(m.kwargs) for m in item.iter_markers("skip")
        ):
            self._lose(name, ValueError(f"{called} takes its parameters from the tested file"))
        return {
            "id": name,
            "file": name.partition("::")[0],
            "owner": item.cls.__name__ if item.cls else "",
            "function": called,
            "defined_in": next(owners, ""),
            "label": item.name.removeprefix(called),
            "title": (inspect.getdoc(function) or "").partition("\n")[0] if graded else "",
            "number": str(marked.get("number", "")),
            "points": float(marked["weight"]) if "weight" in marked else None,
            "hidden": marked.get("visibility", "visible") != "visible",
            "scored": "leaderboard_column" not in marked and not (mark and not mark.strict),
        }

    def _run_test(self, item: Any, after: Any) -> dict[str, Any]:
        function, importer = item.function, self._importer
        self._raised, self._subtest, self._case = [], "", None
        self._entered = self._returned = False
        expects_failure = evaluate_xfail_marks(item) or any(
            getattr(each, "__unittest_expecting_failure__", False) for each in (function, item.cls)
        )
        vars(function).pop("__score__", None)
        threads, unfit = threading.active_count(), False
        State.reached, State.testing = None, True
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=after)
        except BaseException as error:
            self._raised.append(error)
            unfit = True
        State.testing = False
        if self._undo_tampering() | bool(
            self._case and guards.overridden(self._case, self._is_foreign)
        ):
            self._raised.insert(0, endings.Tampered())
        raised = [State.reached] if State.reached else []
        raised += [
            error
            for error in self._raised
            if not (self._returned and isinstance(error, endings.SKIPS))
            or endings.by_student(error, importer)
        ]
        if not (raised or self._returned):
            raised.append(endings.Tampered())
        ending: dict[str, Any] = (
            endings.describe(raised[0], importer, self._entered) if raised else {"how": "passed"}
        )
        if expects_failure and ending["how"] in ("passed", "failed", "error"):
            ending = ending if self._returned else {"how": "passed"}
        if ending["how"] in ("failed", "error"):
            ending["error"]["message"] = self._subtest + ending["error"]["message"]
            if instead := getattr(function, "__hide_errors__", None):
                ending = {"how": "failed", "error": {"kind": "other", "message": str(instead)}}
        score, most = getattr(function, "__score__", ""), getattr(function, "__weight__", 0)
        if (
            isinstance(score, int | float)
            and most
            and ending["how"] in ("passed", "failed", "error")
        ):
            ending["credit"] = min(max(0, score / most), 1)
        unfit |= threading.active_count() > threads or not streams_intact()
        unfit |= any(isinstance(each, MemoryError) for each in raised)
        return ending | {"restart": unfit and not importer.stands_in}

    def _is_foreign(self, file: str) -> bool:
        return not self._importer.is_suites(file)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: Any) -> Generator[None, Any, Any]:
        """See for ourselves that the test was called and returned."""
        test = item.obj
        self._case = item.instance if isinstance(item.instance, unittest.TestCase) else None
        inner = inspect.unwrap(item.function)
        used = (inner.__globals__.get(name) for name in inner.__code__.co_names)
        missing = [stand_ins.name_of(each) for each in used if type(each) is StandIn]

        def enter() -> None:
            self._entered = True
            if missing and not self._importer.stands_in:
                stand_ins.reach(missing[0])

        @functools.wraps(test)
        def watched(*args: Any, **keywords: Any) -> Any:
            try:
                enter()
                test(*args, **keywords)
            except BaseException as error:
                self._raised.append(error)
                raise
            self._returned = True

        @functools.wraps(test)
        async def awaited(*args: Any, **keywords: Any) -> Any:
            enter()
            await test(*args, **keywords)
            self._returned = True

        item.obj = awaited if inspect.iscoroutinefunction(test) else watched
        if self._case and item.obj is awaited:  # pytest leaves such a test to unittest.
            setattr(self._case, item.name, awaited)
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        testing, State.testing = State.testing, False
        report = yield
        State.testing = testing
        if call.excinfo:
            self._raised.append(call.excinfo.value)
        return report

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed and len(self._raised) == 1 and (about := getattr(report, "context", None)):
            told = [about.msg, *(f"{name}={value}" for name, value in about.kwargs.items())]
            self._subtest = f"[{', '.join(filter(None, told))}] "

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        report = yield
        if report.call.excinfo:
            self._lose(collector.nodeid, report.call.excinfo.value)
        return report
