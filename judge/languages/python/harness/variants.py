"""Run many variants of a student's file on small inputs, or follow one run line by line.

What each variant answered goes back to the judge, which alone knows what is right.
"""

from __future__ import annotations

import builtins
import io
import marshal
import os
import sys
import time

from judge.languages.python.harness import errors, serve, statements, values
from judge.languages.python.harness.channel import Channel
from judge.languages.python.harness.loader import Loader, run_leniently
from judge.languages.python.harness.tracing import Endless, Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    from judge.languages.python.harness.statements import Unit

    Part = tuple[int, str]
    """Whole statements at the top of a file, and their first line."""

NUMBER, TURN, EACH = "_labjudge_variant", "_labjudge_turn", "_labjudge_each"
"""The built-in names by which a build knows its variant and counts turns."""
TURNS_A_RUN = 25
"""So many turns are as much work as one run."""
_LINES_A_TURN, _SHORT_RANGE = 4, 16
_LOOK_SECONDS, _TURN_SECONDS = 0.004, 0.000_02
_PLAIN = (list, tuple, int, bool, str, type(None), float)
_MOST_PRINTED = 200_000
_clock = time.perf_counter


class _Turns:
    """Ends a run that takes too many turns, which is the same on every machine."""

    def __init__(self) -> None:
        self.start(0)

    def start(self, most: int) -> None:
        self.most = self.left = most
        self._look, self._cpu = _clock() + _LOOK_SECONDS, 0.0

    def take(self, _item: object = None) -> bool:
        self.left -= 1
        if self.left < 0 or (_clock() > self._look and self._swells()):
            self.left = -1
            raise Endless
        return True

    def each(self, items: Any) -> Any:
        """The items of a `for`, each of which takes a turn. Those of a short range go at once."""
        if type(items) is not range or items[_SHORT_RANGE:]:
            return filter(self.take, items)
        self.left -= len(items)
        self.take()
        return items

    def _swells(self) -> bool:
        """A value that doubles in each turn would fill the memory long before the last."""
        now, self._look = time.process_time(), _clock() + _LOOK_SECONDS
        self._cpu = self._cpu or now
        return now - self._cpu > _LOOK_SECONDS + _TURN_SECONDS * (self.most - self.left)

    def count_lines(self, *_event: object) -> Any:
        self.take()
        return self.count_lines


class _Printed(io.StringIO):
    def reconfigure(self, **_settings: object) -> None:
        """Many programs start by setting the encoding of their output."""


class _Files(Loader):
    """Loads each file from units that are compiled once, and that a variant can replace."""

    units: dict[str, list[Unit]]

    def units_of(self, path: str) -> list[Unit]:
        if path not in self.units:
            with open(path, encoding="utf-8") as file:
                self.units[path] = statements.compile_each(
                    statements.parse(file.read(), path), path
                )
        return self.units[path]

    def exec_module(self, module: ModuleType) -> None:
        module.__dict__.update(self._names)
        run_leniently(self.units_of(str(module.__file__)), module.__dict__)


class _Server:
    def __init__(self, channel: Channel, setting: tuple[Any, ...], name: str) -> None:
        self._channel, self._files, self._turns = channel, _Files(*setting), _Turns()
        self._files.units = {}
        self._path = os.path.join(self._files.folder, *name.split("/"))
        self._units: list[Unit] = []
        self._copies: dict[int, list[Unit]] = {}
        vars(builtins).update({TURN: self._turns.take, EACH: self._turns.each, NUMBER: 0})
        time.sleep = lambda _seconds: None

    def _compiled(self, part: Part) -> Unit:
        line, text = part
        return line, compile("\n" * (line - 1) + text, self._path, "exec", statements.FLAGS, True)

    def build(self, parts: list[Part], copies: dict[int, tuple[int, Part]]) -> str:
        """A copy is a variant that replaces one whole part. Says which could not be compiled."""
        try:
            self._units = [*map(self._compiled, parts)]
        except (SyntaxError, RecursionError, MemoryError):
            return "null"
        self._copies, refused = {}, []
        for number, (at, part) in copies.items():
            try:
                own = self._compiled(part)
                self._copies[number] = [*self._units[:at], own, *self._units[at + 1 :]]
            except SyntaxError:
                refused.append(number)
        return repr(refused)

    def run(
        self, numbers: list[int], trials: list[tuple[bytes, int]], work: int, told: bool
    ) -> str:
        """With `told`, the judge can see which variant it was that ended the process."""
        known: dict[object, int] = {}
        answers, rows = list[str](), list[list[int]]()
        turns, left = self._turns, work * TURNS_A_RUN
        for number in numbers:
            if left <= 0:
                break
            if told:
                os.write(self._channel.stderr, b"@%d" % number)
            vars(builtins)[NUMBER] = number
            copy = self._copies.get(number)
            self._files.units[self._path] = copy or self._units
            rows.append(row := [])
            for steps, most in trials:
                turns.start(most * _LINES_A_TURN if copy else most)
                ended = self._attempt(steps, turns.count_lines if copy else None)
                left -= TURNS_A_RUN + turns.most - turns.left
                key = _key(ended) if turns.left >= 0 else None
                if key not in known:
                    known[key] = len(answers)
                    answers.append(self._written(ended) if key else "[]")
                row.append(known[key])
                if not key:
                    break
        spent = work - left // TURNS_A_RUN
        return f'{{"answers":[{",".join(answers)}],"rows":{rows},"work":{spent}}}'

    def trace(self, parts: list[Part], steps: bytes, shown: bool) -> str:
        self._files.units[self._path] = [*map(self._compiled, parts)]
        tracer = Tracer(self._path, shown)
        ended = self._attempt(steps, tracer.enter)
        return tracer.as_json(ended[-1][0] if ended else None)

    def _attempt(self, steps: bytes, trace: Callable[..., Any] | None) -> list[tuple[Any, str]]:
        """What each step gave or raised, and what it printed."""
        files, ended, namespace, printed = self._files, [], None, _Printed()
        for _more, nonce, tag, *details in marshal.loads(steps):
            try:
                if tag == "main":
                    namespace = files.fresh_namespace("__main__", nonce)
                    sys.stdin = io.TextIOWrapper(io.BytesIO(details[0]), "utf-8")
                elif namespace is None:
                    namespace, sys.stdout = (
                        files.fresh_namespace("submission", nonce),
                        _Printed(),
                    )
                    run_leniently(files.units_of(files.path), namespace)
                sys.stdout = printed = _Printed()
                if trace:
                    sys.settrace(trace)
                if tag == "main":
                    _run_main(files.units_of(files.path), namespace)
                    given = None
                else:
                    given = serve.STEPS[tag](namespace, *details)
            except BaseException as error:
                given = _Raised(error)
            finally:
                if trace:
                    sys.settrace(None)
            ended.append((given, "" if printed.closed else printed.getvalue()[:_MOST_PRINTED]))
            if type(given) is _Raised and tag != "statement":
                break
        return ended

    def _written(self, ended: list[tuple[Any, str]]) -> str:
        """For each step, the reply that `serve` would have sent and the output."""
        steps = []
        for given, printed in ended:
            try:
                if type(given) is _Raised:
                    raise given.error
                reply = f'{{"value":{values.encode(given)}}}'
            except BaseException as error:
                reply = f'{{"error":{errors.describe(error, self._files.folder)}}}'
            steps.append(f"[{values.quote(reply)},{values.quote(printed)}]")
        return f"[{','.join(steps)}]"


class _Raised:
    def __init__(self, error: BaseException) -> None:
        self.error = error

    def __repr__(self) -> str:
        return f"<{type(self.error).__name__}>"


def _key(ended: list[tuple[Any, str]]) -> object:
    """What is equal for runs that ended alike. It is far quicker to make than a reply."""
    try:
        plain = all(type(given) in (*_PLAIN, _Raised, values.Written, dict) for given, _ in ended)
        return repr(ended) if plain else object()
    except Exception:
        return object()


def _run_main(units: list[Unit], namespace: dict[str, Any]) -> None:
    try:
        for _line, code in units:
            exec(code, namespace)
    except SystemExit as exit:
        if exit.code:
            raise


def warm_up() -> None:
    serve.warm_up()


def main() -> None:
    channel = Channel()
    server = _Server(channel, *channel.receive())
    channel.take_stdin()
    channel.discard_output()
    while True:
        job, *details = channel.receive()
        answer = getattr(server, job)(*details)
        channel.reply(answer)
