"""Read a compiler's or a failed program's words: what went wrong, and on whose line."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from judge.languages.description import Commands
from judge.languages.protocol import Error, ErrorKind

_LAST_BYTES = 16_000
_LINE = r"""(?::|\(|["']?,? line )(\d{1,9})(?:[:,]\d+)?\)?:?"""
"""After a file's name: `:3:7:`, `(3,7)` or `", line 3`."""


class ErrorReader:
    """`names` has the student's name for each file of `folder`."""

    def __init__(self, commands: Commands, folder: Path, names: Mapping[str, str]) -> None:
        self._commands, self._names = commands, names
        # A file of the language's own library may have the same name, in another folder.
        # A compiled program names the box in which it was built, which was beside its own.
        any_box = rf"(?:file://)?{re.escape(str(folder.parents[1]))}[/\\]\w+"
        self._folder = re.compile(rf"(?:{any_box}|\.\.)[/\\]{re.escape(folder.name)}[/\\]")
        self._place = re.compile(rf"(?<![\w/\\.-])({'|'.join(map(re.escape, names))}){_LINE}")

    def of_build(self, output: bytes) -> Error:
        """The first error: the words after its place, unless the language's pattern finds some."""
        text = self._text(output[:_LAST_BYTES])
        place = self._place.search(text)
        after = text[place.end() :] if place else text
        message = self._message(text) or after.strip().partition("\n")[0]
        return self._error("syntax", message, place)

    def of_run(self, stderr: bytes) -> Error | None:
        """The error that ended a program, if it named one."""
        text = self._text(stderr[-_LAST_BYTES:])
        place, message = self._place.search(text), self._message(text)
        if place and not message:
            start = text.rfind("\n", 0, place.start()) + 1
            message = text[start:].partition("\n")[0].replace(place[0], "", 1).strip()
        patterns = self._commands.errors.items()
        kind = next((kind for kind, each in patterns if re.search(each, message or text)), None)
        if not (place or message or kind):
            return None
        return self._error(cast(ErrorKind, kind or "other"), message, place)

    def _text(self, output: bytes) -> str:
        return self._folder.sub("", output.decode(errors="replace").replace("\r\n", "\n"))

    def _message(self, text: str) -> str:
        pattern = self._commands.message
        found = re.search(pattern, text, re.MULTILINE) if pattern else None
        return found[found.lastindex or 0].strip() if found else ""

    def _error(self, kind: ErrorKind, message: str, place: re.Match[str] | None) -> Error:
        file, line = (self._names[place[1]], int(place[2])) if place else ("", 0)
        return Error(kind, "", message, file, line)
