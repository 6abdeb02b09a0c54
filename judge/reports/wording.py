"""Put notes, verdicts and points into words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from judge.errors import UsageError
from judge.i18n import N_, _
from judge.notes import Note, note_type
from judge.text import one_line, visible

VERDICTS = {
    "accepted": N_("Accepted"),
    "wrong_answer": N_("Wrong answer"),
    "time_limit": N_("Time limit"),
    "memory_limit": N_("Memory limit"),
    "output_limit": N_("Output limit"),
    "runtime_error": N_("Runtime error"),
    "compile_error": N_("Compile error"),
    "judge_error": N_("Judge error"),
}

_SPACES = str.maketrans({" ": "·", "\t": "→", "\n": "⏎"})

Dress = Callable[[str], str]
"""Prepares our own words for where they are shown, before anybody's text is put into them."""


def with_spaces_shown(text: str) -> str:
    return visible(text).translate(_SPACES)


def heading(course: Path, seed: int) -> str:
    return _("Course {course}, seed {seed}").format(course=one_line(str(course)), seed=seed)


def left_out(fault: UsageError) -> str:
    return visible(_("A lab is left out, as its bank has a fault. {fault}").format(fault=fault))


def unwritten_statement(file: Path) -> str:
    message = _(
        "{file} still has the example text, so students do not get it. Write the task there."
    )
    return one_line(message.format(file=file))


def verdict_name(verdict: str) -> str:
    return _(VERDICTS[verdict])


def points(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def sentence(note: Note, dress: Dress = str) -> str:
    params = {key: one_line(str(value)) for key, value in note.params.items()}
    if note.has("spaces"):
        params |= {side: with_spaces_shown(note.params[side]) for side in ("expected", "actual")}
    if "cause" in params:
        cause = Note(note.params["cause"], note.params["cause_params"])
        parts = sentence(cause, dress), one_line(error_line(cause))
        params["cause"] = dress(" ").join(filter(None, parts))
    params["place"] = place(note.params) or _("A line")
    if note.code.startswith(("only_", "always_")):
        params |= _subjects(note.params, dress)
    variant = params.get("signal") or params.get("variant")
    closer = note_type(f"{note.code}_{variant}") if variant else None
    template = (closer or note.type).words
    text = dress(_(template)).format_map(defaultdict(str, params))
    return text + dress(" " + _leeway(note.params)) if "relative" in params else text


def _subjects(params: dict[str, Any], dress: Dress) -> dict[str, str]:
    """What a pattern is about: a parameter by its name, or a field of a program's input."""
    unnamed = {
        "number": _("the number in the input"),
        "other": "",
        "list": _("the list in the input"),
        "text": _("the text in the input"),
    }
    named = {role: one_line(params[role]) for role in unnamed if role in params}
    return {role: dress(f"`{name}`" if name else unnamed[role]) for role, name in named.items()}


def shared_failures(patterns: Sequence[Note], dress: Dress = str) -> str:
    """What the failures of one function share, and how far that is known."""
    tried = _("This held on all {count} inputs that we tried.")
    sentences = [sentence(each, dress) for each in patterns]
    return dress(" ").join([*sentences, dress(tried.format(count=patterns[0].params["count"]))])


def _leeway(params: dict[str, Any]) -> str:
    absolute, relative = (_plain_number(params[key]) for key in ("absolute", "relative"))
    if not params["relative"]:
        if not params["absolute"]:
            return _("Numbers must be exactly equal.")
        return _("A number may be off by {absolute} at most.").format(absolute=absolute)
    if not params["absolute"]:
        message = _("A number may be off by {relative} times its size at most.")
        return message.format(relative=relative)
    message = _("A number may be off by {absolute}, or by {relative} times its size, at most.")
    return message.format(absolute=absolute, relative=relative)


def _plain_number(value: float) -> str:
    return f"{value:.12f}".rstrip("0").rstrip(".") if value >= 1e-9 else f"{value:g}"


def place(params: dict[str, Any]) -> str:
    if "line" not in params:
        return ""
    where = _("{file}, cell {cell}, line {line}") if "cell" in params else _("{file}, line {line}")
    return one_line(where.format_map(defaultdict(str, params)))


def error_line(note: Note) -> str:
    """The language's own words for an error, after its place."""
    parts = (place(note.params), note.params.get("type"), note.params.get("message"))
    return visible(": ".join(filter(None, parts)))


def sandbox_line(names: Sequence[str]) -> str:
    titles = ({"landlock": "Landlock", "wasm": "WebAssembly"}.get(name, name) for name in names)
    return _("sandbox: {names}").format(names=", ".join(titles))
