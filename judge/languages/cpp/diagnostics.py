"""Find the student's own line, and a message with nothing of ours, in what the tools print."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from judge.languages import failures
from judge.languages.cpp import glue
from judge.languages.cpp.preprocessor import included
from judge.languages.model import Code, Provided
from judge.languages.protocol import Error
from judge.notes import Note

_ERROR = re.compile(r"(?:^|: )(?:fatal )?error: (.*)|: ((?:undefined|multiple) [rd]e.*)", re.I)
_PLACE = re.compile(r"(?:In file included from | +from )?(.+?):(\d+)\b")
_OUT_OF_MEMORY = re.compile(r"^(?:virtual memory exhausted|\S+: out of memory|LLVM ERROR)", re.M)
_DENIED = re.compile(r"(?:Permission denied|Operation not permitted)$")
_LONG_NAMES = {
    "std::__cxx11::": "std::",
    "basic_string<char, std::char_traits<char>, std::allocator<char> >": "string",
    "basic_string<char>": "string",
    "labjudge_void_main": "main",
    "__real_main": "main",
    "labjudge_": "",
}
_LONGEST_LINE = 2000


class Places:
    """Finds the student's files in the paths that a compiler, linker or debugger prints."""

    def __init__(self, code: Code, folders: Iterable[Path]) -> None:
        self.code = code
        sources = (code.main, *code.helpers)
        self._names = {source.name for source in sources if not isinstance(source, Provided)}
        self._folders = [f"{folder.as_posix()}/" for folder in folders]

    def hide_folders(self, text: str) -> str:
        for folder in self._folders:
            text = text.replace(folder, "").replace(folder.replace("/", "\\"), "")
        return text

    def name(self, path: str) -> str:
        """The student's name for a file, or nothing if it is not theirs."""
        name = posixpath.normpath(self.hide_folders(path))
        return name if name in self._names else ""

    def first(self, lines: Iterable[str]) -> tuple[str, int]:
        """The first of the student's places with which a line starts."""
        for line in lines:
            if (found := _PLACE.match(line)) and (name := self.name(found[1])):
                return name, int(found[2][:9])
        return "", 0


def ran_out_of_memory(output: str) -> bool:
    return bool(_OUT_OF_MEMORY.search(output))


def blames_glue(output: str) -> bool:
    return f"{glue.FILE}:" in output


def first_problem(output: str, places: Places) -> Note:
    lines = [line[:_LONGEST_LINE] for line in output.splitlines()]
    at, found = next(
        ((i, found) for i, line in enumerate(lines) if (found := _ERROR.search(line))), (0, None)
    )
    # An error inside the library is traced to the student before it by g++, and after by clang.
    instantiations = [line for line in lines if "required from" in line or "requested here" in line]
    file, line = places.first([*lines[at : at + 1], *instantiations, *lines])
    message = (found[1] or found[2]) if found else ""
    place = failures.locate(places.code, file, line)
    header = included(place.get("source", ""))
    if _DENIED.search(message) or (header and _leaves(file, header)):
        return Note("include_outside", place)
    message = places.hide_folders(message).partition("; first defined")[0]
    for long, short in _LONG_NAMES.items():
        message = message.replace(long, short)
    error = Error("syntax", message=message, file=file, line=line)
    return _misfit(message, places.code) or failures.of_error(error, places.code)[1]


def _misfit(message: str, code: Code) -> Note | None:
    """How the student's part does not fit the provided code, for which a compiler names no line."""
    given = " ".join(s.text for s in (code.main, *code.helpers) if isinstance(s, Provided))
    if isinstance(code.main, Provided) and re.match(r"redefinition of .(int )?main\b", message):
        return Note("second_main", {"file": code.main.name})
    absent = re.match(r"undefined reference to .(?:[^(]*\W)?(\w+)(?:\[abi:\w+])?(?:\(|.$)", message)
    if absent and re.search(rf"\b{absent[1]}\s*\(", given):
        return Note("missing_function", {"function": absent[1], "message": message})
    return None


def unmet_demand(problem: Note, standard: str) -> Note:
    """Why code that compiles is refused by the bank's `compiler`."""
    message, warned = re.subn(r" \[-Werror[^]]*\]$", "", problem.params["message"])
    if warned or not standard:
        return Note("warning_forbidden", problem.params | {"message": message})
    return Note("not_in_standard", problem.params | {"standard": standard})


def _leaves(file: str, header: str) -> bool:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(file), header.replace("\\", "/")))
    return bool(re.match(r"/|\.\./|\w:", path))
