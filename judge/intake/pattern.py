"""Any other download, by the instructor's pattern for its names, such as `{id}_{name}_{file}`."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from judge.errors import UsageError
from judge.i18n import _
from judge.intake.entry import Entry
from judge.intake.recognise import levels
from judge.intake.students import Student
from judge.intake.systems import Found

_FIELDS = ("{id}", "{name}", "{file}")
_WILDCARD = re.compile(r"(\{id\}|\{name\}|\{file\}|\*)")


class Pattern:
    def __init__(self, text: str) -> None:
        self.text = text
        bare = _WILDCARD.sub("\0", text)
        repeated = any(text.count(field) > 1 for field in _FIELDS)
        if "{id}" not in text or repeated or re.search("[{}]|\0\0|//|^/", bare):
            message = _(
                "--pattern {pattern} cannot be used. It needs {{id}}, and may have {{name}}, "
                "{{file}} and *, with some text between any two, as in {example}."
            )
            raise UsageError(message.format(pattern=repr(text), example="'{id}_{name}_{file}'"))
        # A student's folder is read whole, so nothing after it needs to match.
        parts = re.sub(r"/(\{file\}|\*)?$", "", text).split("/")
        self._levels = [_compile(level) for level in parts]

    def read(self, entries: Sequence[Entry], source: Path) -> Found:
        """A wrapping folder may fit as well, and then the class inside it shows by its size."""
        best: Found = [], []
        for inside, around in levels(entries):
            students, others = self._read(inside)
            if not best[0] or len(students) > max(2, len(best[0])):
                best = students, around + others
        if entries and not best[0]:
            message = _("No name in {folder} fits --pattern {pattern}. One of them is {name}.")
            name = max(best[1], key=lambda each: each.may_be_work, default=entries[0]).name
            raise UsageError(
                message.format(folder=source, pattern=repr(self.text), name=repr(name))
            )
        return best

    def _read(self, entries: Sequence[Entry]) -> Found:
        found: list[tuple[dict[str, str], Entry]] = []
        others: list[Entry] = []
        self._walk(entries, 0, {}, found, others)
        people: dict[str, list[tuple[str, Entry]]] = {}
        for fields, entry in found:
            own = fields.get("name", "").strip(), entry.renamed(fields.get("file", ""))
            people.setdefault(fields["id"].strip(), []).append(own)
        students = []
        for id, parts in people.items():
            theirs = [entry for _name, entry in parts]
            if any(entry.may_be_work for entry in theirs):
                students.append(Student.of(id, theirs, name=parts[0][0]))
            else:  # `class_list.xlsx` fits `{id}_{name}` as well.
                others += [entry.renamed(entry.given) for entry in theirs]
        return students, others

    def _walk(
        self,
        entries: Sequence[Entry],
        level: int,
        above: dict[str, str],
        found: list[tuple[dict[str, str], Entry]],
        others: list[Entry],
    ) -> None:
        for entry in entries:
            fields = _match(self._levels[level], entry)
            if fields is not None and level + 1 == len(self._levels):
                found.append((above | fields, entry))
            elif fields is not None and entry.is_folder and not entry.problem:
                self._walk(entry.children(), level + 1, above | fields, found, others)
            else:
                others.append(entry)


def _compile(level: str) -> re.Pattern[str]:
    """A field ends at the first place where the text after it fits.

    The lookahead and reference keep the search from trying later places, which could take ages.
    """
    start, *rest = _WILDCARD.split(level)
    regex = re.escape(start)
    for at in range(0, len(rest), 2):
        group, anything = (f"any{at}", ".*?") if rest[at] == "*" else (rest[at][1:-1], ".+?")
        after = re.escape(rest[at + 1]) + (r"\Z" if at + 2 == len(rest) else "")
        regex += f"(?=(?P<{group}>{anything}){after})(?P={group}){after}"
    return re.compile(regex, re.IGNORECASE | re.S)


def _match(level: re.Pattern[str], entry: Entry) -> dict[str, str] | None:
    """A file's ending need not be in the pattern, and is no part of an id or a name."""
    names = [entry.name]
    if not entry.is_folder and "file" not in level.groupindex:
        names.insert(0, PurePosixPath(entry.name).stem)
    for name in names:
        if (found := level.fullmatch(name)) and found.groupdict().get("id", "?").strip():
            return found.groupdict()
    return None
