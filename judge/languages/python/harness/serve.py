"""The harness's three jobs: build a file, serve lists of steps, or run it whole."""

from __future__ import annotations

import _thread
import marshal
import os
import sys

from judge.languages.python.harness import errors, statements, terminal, values
from judge.languages.python.harness.channel import Channel, flush, frame, streams_intact
from judge.languages.python.harness.loader import Loader, common_names, find_function, run_leniently

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _ast import stmt
    from typing import Any

    from judge.languages.python.harness.statements import Unit

_MODULE = "submission"
_PROGRAM_WORDS = ["input(", "stdin", "print(", "stdout"]
_WARM_UP_CODE = """
def f(rows):
    items = []
    for i, row in enumerate(rows):
        items.extend(row[j] for j in range(len(row)))
        items.append(items.index(1) // 2)
    return sum([x > 1 for x in items]) % 2 == 0
"""


def warm_up() -> None:
    """Serve a sample in the warm parent, before it forks.

    Python writes caches and counters as code first runs, and each child would have to copy the
    pages that they are on.
    """
    if "typing" in sys.modules:
        Loader.supplied = common_names()
    code, step = _WARM_UP_CODE, frame((False, 0, "call", "f", [[[1, 2], [3, 0]]], None))
    if objects := sys.modules.get(f"{__package__}.objects"):
        code, step = code + objects.SAMPLE_CODE, step + frame(objects.SAMPLE_STEP)
    units = statements.compile_each(statements.parse(code, "warm"), "warm")
    request = frame(("serve", ("", "", False, False), marshal.dumps(units)))
    for _ in range(12):
        requests, sender = os.pipe()
        os.write(sender, request + 2 * step)
        os.close(sender)
        os.dup2(requests, 0)
        try:  # noqa: SIM105 - contextlib is too much to import
            _do_job(Channel(os.devnull))
        except EOFError:
            pass
    del sys.modules[_MODULE]


def main() -> None:
    _do_job(Channel())


def _do_job(channel: Channel) -> None:
    job, setting, *details = channel.receive_job()
    loader = Loader(*setting)
    if job == "serve":
        channel.take_stdin()
        terminal.stand_in_for_refusals(details[0])
        units = marshal.loads(details[0])
        loader.shared_state.add(code for _, code in units)
        _serve(channel, loader, units)
    elif job == "build":
        _build(channel, loader, *details)
    else:
        _run_main(channel, loader, *details)


def _serve(channel: Channel, loader: Loader, units: list[Unit]) -> None:
    """Answer step after step. A list of them ends with its last, or with one that fails."""
    namespace: dict[str, Any] = {}
    loaded = False
    while True:
        more, nonce, tag, *details = channel.receive()
        if not loaded:
            # A function and its globals hold each other, so they would wait for a collection.
            namespace.clear()
            channel.discard_output()
            namespace = loader.fresh_namespace(_MODULE, nonce)
            run_leniently(units, namespace)
            channel.keep_output()
        try:
            answer = '"value":' + values.encode(STEPS[tag](namespace, *details))
            loaded = more
        except BaseException as error:
            answer = '"error":' + errors.describe(error, loader.folder)
            loaded = more and tag == "statement"
        # A doctest's own statements may change anything.
        goes_on = loaded or (tag != "statement" and _is_reusable(loader))
        channel.reply("{" + answer + ("}" if goes_on else ',"restart":true}'))


def _call(namespace: dict[str, Any], name: str, args: list[Any], typed: Any) -> Any:
    """`typed` has the kinds of the result and the arguments, and the positions to send back."""
    if not (function := find_function(namespace, name, len(args))):
        raise errors.MissingFunction
    if not typed:
        return function(*args)
    from judge.languages.python.harness import shapes

    (returns, *kinds), watched = typed
    args = [shapes.make(arg, kind, namespace) for arg, kind in zip(args, kinds, strict=True)]
    result = shapes.encode(function(*args), returns)
    after = ",".join(shapes.encode(args[at], kinds[at]) for at in watched)
    return values.Written(f'{result},"after":[{after}]')


def _statement(namespace: dict[str, Any], source: str, module: str) -> Any:
    from judge.languages.python.harness import session

    return session.run(namespace, source, module)


def _calls(namespace: dict[str, Any], *details: Any) -> Any:
    from judge.languages.python.harness import objects

    return objects.run(namespace, *details)


STEPS: dict[str, Any] = {"statement": _statement, "call": _call, "calls": _calls}
"""What does each kind of step, by its tag."""


def _is_reusable(loader: Loader) -> bool:
    return loader.shared_state.is_intact() and not _thread._count() and streams_intact()


def _build(
    channel: Channel,
    loader: Loader,
    text: str,
    cells: list[int],
    functions: list[str] | None,
    endless: list[int],
    to_read: list[str],
    packages: list[str],
    keeps_demos: bool,
) -> None:
    """Compile and reply, then load once and reply, then serve steps.

    `to_read` are the student's files, where the lab has rules for them. `keeps_demos` is
    for doctests, which may read any of the file's variables.
    """
    channel.take_stdin()
    channel.discard_output()
    try:
        found, skipped = _parse(loader, text, cells, functions)
        demos = statements.demos(found, functions) if functions and not keeps_demos else {}
        kept = [s for i, s in enumerate(found) if i not in demos and s.lineno not in endless]
        units = statements.compile_each(kept, loader.path)
        uses = "{}"
        if to_read:
            from judge.languages.python.harness import usage

            uses = usage.as_json(loader.folder, to_read, kept, functions, loader.wants_names)
    except Exception as error:
        channel.reply(f'{{"error":{errors.describe(error, loader.folder)}}}')
        return
    for name in packages:  # Here the judge sees what they cost, which is not the student's time.
        try:
            __import__(name)
        except Exception:
            continue  # The student's own import will say so.
    terminal.stand_in_for_refusals(bytecode := marshal.dumps(units))
    channel.reply(f'{{"bytecode":"{bytecode.hex()}","uses":{uses}}}')
    channel.read(1)
    loader.shared_state.add(code for _, code in units if functions)
    namespace = loader.fresh_namespace(_MODULE, 0)
    for unit in units if functions else ():
        os.write(channel.stderr, b"@%d" % unit[0])  # Tells the judge which one did not end.
        for raised in run_leniently([unit], namespace):
            code = {EOFError: "input", SystemExit: "exit"}.get(type(raised), "error")
            skipped.append((code, errors.describe(raised, loader.folder)))
    # One note serves for all the demos; it names one that reads input, if any does.
    for index in sorted(demos, key=lambda index: not demos[index])[:1]:
        place = errors.as_json(
            "other", file=os.path.basename(loader.path), line=found[index].lineno
        )
        skipped.append(("input" if demos[index] else "demo", place))
    listed = ",".join(f'["{code}",{error}]' for code, error in skipped[:20])
    serves = "true" if functions and _is_reusable(loader) else "false"
    channel.reply(f'{{"skipped":[{listed}],"serves":{serves}}}')
    namespace.clear()
    _serve(channel, loader, units)


def _parse(
    loader: Loader, text: str, cells: list[int], functions: list[str] | None
) -> tuple[list[stmt], list[tuple[str, str]]]:
    """The statements, and the cells skipped: those that do not parse and hold no answer."""
    if not cells:
        return statements.parse(text, loader.path), []
    lines = text.split("\n")
    found, skipped = [], []
    for start, end in zip(cells, [*cells[1:], len(lines) + 1], strict=True):
        cell = "\n".join(lines[start - 1 : end - 1])
        try:
            parsed = statements.parse(cell, loader.path, start)
            statements.compile_each(parsed, loader.path)
            found += parsed
        except SyntaxError as error:
            later = "\n".join(lines[end - 1 :])
            needed = [f"def {name}" for name in functions] if functions else _PROGRAM_WORDS
            if any(word in cell and word not in later for word in needed):
                raise
            skipped.append(("cell", errors.describe(error, loader.folder)))
    return found, skipped


def _run_main(
    channel: Channel,
    loader: Loader,
    bytecode: bytes,
    nonce: int,
    notebook: bool,
    argv: tuple[str, ...],
    talks: bool,
    draws: tuple[int, ...],
) -> None:
    namespace = loader.fresh_namespace("__main__", nonce)
    sys.argv = [loader.path, *argv]
    if talks:
        terminal.show_output_before_reading()
    if draws:
        terminal.fix_draws(*draws)
    terminal.stand_in_for_refusals(bytecode)
    if b"msvcrt" in bytecode or b"winsound" in bytecode:
        terminal.stand_in_for_windows(loader.folder)
    status = 0
    for _, code in marshal.loads(bytecode):
        try:
            exec(code, namespace)
        except SystemExit as exit:
            status = exit.code if isinstance(exit.code, int) else int(exit.code is not None)
            if isinstance(exit.code, str):
                os.write(2, f"{exit.code}\n".encode(errors="replace"))
            break
        except BaseException as error:
            described = errors.describe(error, loader.folder)
            channel.reply(f'{{"error":{described},"continued":{"true" if notebook else "false"}}}')
            if not notebook:
                os._exit(1)
    # What the interpreter does as it ends; a deep recursion is often run in a thread.
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    if "atexit" in sys.modules:
        sys.modules["atexit"]._run_exitfuncs()
    if b"open" in bytecode or loader in sys.meta_path:
        terminal.flush_files()
    flush()
    os._exit(status & 0xFF)
