"""Say why C or C++ code failed, from what the sanitizers found and what the compiler warned of."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from judge.languages import failures
from judge.languages.cpp.diagnostics import Places
from judge.languages.model import Outcome
from judge.notes import Note
from judge.sandbox.model import Limits
from judge.values import clip

_UNEXPLAINED = ("crashed", "error_null", "exited", "cpu_limit", "output_limit")
_FINDINGS = {
    "stack-buffer-overflow stack-buffer-underflow dynamic-stack-buffer-overflow"
    " global-buffer-overflow use-after-poison": "outside_array",
    "heap-buffer-overflow": "outside_block",
    "heap-use-after-free": "used_after_free",
    "stack-use-after-return stack-use-after-scope": "used_after_scope",
    "double-free": "freed_twice",
    "bad-free alloc-dealloc-mismatch": "wrong_free",
    "integer-overflow shift-exponent": "overflow",
}
_BY_FINDING = {finding: code for names, code in _FINDINGS.items() for finding in names.split()}
_BEARING = """format= format-extra-args return-type parentheses empty-body misleading-indentation
    return-local-addr sizeof-array-argument sizeof-pointer-div sizeof-pointer-memaccess address
    int-conversion incompatible-pointer-types overflow sequence-point unused-value multichar
    bool-compare tautological-compare dangling-else switch-unreachable"""
"""The warnings that mean that code does something other than it seems to."""
_STYLE = re.compile(
    r"around '&&' within|around arithmetic|expects argument of type 'char \*', but.*\(\*\)"
)
_WARNING = re.compile(r": warning: (.*) \[-W([\w=-]+)\]$")
_FUNCTION = re.compile(r": In (?:\w+ ){0,2}function '[^(']*?(\w+)[(']")
_NO_AMPERSAND = re.compile(
    r"expects argument of type '[\w ]+\*', but argument \d+ has type '[\w ]+'"
)
_UNSET = re.compile(r"'([A-Za-z_]\w*)[^']*' (is|may be) used uninitialized")
_MOST_WARNINGS = 2
_LONGEST_LINE = 2000


def is_unexplained(outcome: Outcome) -> bool:
    """Whether it is a wrong answer, or a failure whose note names no cause."""
    return not outcome.problem or outcome.problem.code in _UNEXPLAINED


def limits_for(outcome: Outcome, limits: Limits) -> Limits:
    """Room for the sanitizers' own time and memory, but only a short try of a likely loop."""
    looped = outcome.failure in ("time_limit", "output_limit")
    seconds = 0.3 if looped else 0.5 + 5 * outcome.cpu_seconds
    return replace(limits, cpu_seconds=seconds, memory_mb=2 * limits.memory_mb + 64)


def notes(found: Note | None, said: str, places: Places, ignored: Collection[str]) -> list[Note]:
    """`found` is how the sanitized run ended, and `said` what its compiler printed."""
    finding = _finding(found) if found else None
    line = found.params.get("line") if found else None
    warnings = sorted(
        _warnings(said, places, ignored),
        key=lambda note: (note.params["line"] != line, note.code == "compiler_warning"),
    )
    by_line = {(note.params["file"], note.params["line"]): note for note in reversed(warnings)}
    chosen = [note for note in warnings if any(note is each for each in by_line.values())]
    return [*filter(None, [finding]), *chosen[:_MOST_WARNINGS]]


def _finding(problem: Note) -> Note | None:
    params = problem.params
    code = _BY_FINDING.get(params["message"]) if params.get("type") == "sanitizer" else None
    code = "outside_array" if params.get("type") == "array index" else code
    if not code or "line" not in params:  # As when provided code follows the student's pointers.
        return Note("bad_memory") if code and code != "overflow" else None
    return Note(code, {key: params[key] for key in ("file", "line", "source")})


def _warnings(said: str, places: Places, ignored: Collection[str]) -> Iterator[Note]:
    function = ""
    for text in (line[:_LONGEST_LINE] for line in said.splitlines()):
        if inside := _FUNCTION.search(text):
            function = inside[1]
        warning = _WARNING.search(text)
        place = failures.locate(places.code, *places.first([text])) if warning else {}
        if not (warning and place) or function in ignored or _STYLE.search(text):
            continue
        message = warning[1].replace("labjudge_", "")
        if _NO_AMPERSAND.search(message) and "scanf" in place["source"]:
            yield Note("no_ampersand", place)
        elif unset := _UNSET.match(message):
            code = "unset_variable" if unset[2] == "is" else "maybe_unset_variable"
            yield Note(code, place | {"name": unset[1]})
        elif warning[2] in _BEARING.split():
            yield Note("compiler_warning", place | {"warning": clip(message, 300)})
