"""A download of no course system: a folder, a zip or a file for each student.

Each is named for the student, or by the instructor's pattern, such as `{id}_{name}_{file}`.
"""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import COPY_MARK, Item
from judge.intake.students import Student, unnamed
from judge.intake.systems import Found, levels
from judge.languages.registry import BUILT_IN, language_of

_FIELDS = ("{id}", "{name}", "{file}")
_WILDCARD = re.compile(r"(\{id\}|\{name\}|\{file\}|\*)")


def read(items: Sequence[Item], labs: Sequence[Lab]) -> Found:
    names = "|".join(re.escape(name) for lab in labs for name in (lab.id, lab.file))
    # As in `6630001021_lab7 (1).py` and `lab7_6630001021.py`.
    lab_part = re.compile(
        rf"(?<=.)[-_ ](?:{names})(?:{COPY_MARK})?$|^(?:{names})[-_ ](?=\d)", re.IGNORECASE
    )
    people: dict[str, list[Item]] = {}
    others = []
    for item in items:
        if not item.may_be_work or _is_foreign(item, labs):
            others.append(item)
        else:
            id = item.name if item.is_folder else lab_part.sub("", PurePosixPath(item.name).stem)
            people.setdefault(id, []).append(unnamed(item))
    return [Student.of(id, own) for id, own in people.items()], others


def _is_foreign(item: Item, labs: Sequence[Lab]) -> bool:
    """Whether it is a file in a described language that no lab takes, and so names no student."""
    language = None if item.is_folder else language_of(item.name)
    return language not in (None, *BUILT_IN) and not any(lab.takes(language) for lab in labs)


class Pattern:
    """The instructor's `--pattern` for the names in a download."""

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

    def read(self, items: Sequence[Item], source: Path) -> Found:
        """The students that fit. If a wrapping folder fits too, the larger class is taken."""
        best: Found = [], []
        for inside, around in levels(items):
            students, others = self._read(inside)
            if not best[0] or len(students) > max(2, len(best[0])):
                best = students, around + others
        if items and not best[0]:
            message = _("No name in {folder} fits --pattern {pattern}. One of them is {name}.")
            name = max(best[1], key=lambda each: each.may_be_work, default=items[0]).name
            raise UsageError(
                message.format(folder=source, pattern=repr(self.text), name=repr(name))
            )
        return best

    def _read(self, items: Sequence[Item]) -> Found:
        found: list[tuple[dict[str, str], Item]] = []
        others: list[Item] = []
        self._walk(items, 0, {}, found, others)
        people: dict[str, list[tuple[str, Item]]] = {}
        for fields, item in found:
            own = fields.get("name", "").strip(), item.renamed(fields.get("file", ""))
            people.setdefault(fields["id"].strip(), []).append(own)
        students = []
        for id, parts in people.items():
            theirs = [item for _name, item in parts]
            if any(item.may_be_work for item in theirs):
                students.append(Student.of(id, theirs, name=parts[0][0]))
            else:  # `class_list.xlsx` fits `{id}_{name}` as well.
                others += [item.renamed(item.given) for item in theirs]
        return students, others

    def _walk(
        self,
        items: Sequence[Item],
        level: int,
        above: dict[str, str],
        found: list[tuple[dict[str, str], Item]],
        others: list[Item],
    ) -> None:
        for item in items:
            fields = _match(self._levels[level], item)
            if fields is not None and level + 1 == len(self._levels):
                found.append((above | fields, item))
            elif fields is not None and item.is_folder and not item.problem:
                self._walk(item.children(), level + 1, above | fields, found, others)
            else:
                others.append(item)


def _compile(level: str) -> re.Pattern[str]:
    """Compile one level of a pattern, in which a field ends at the first place that fits.

    The lookahead and reference keep the search from trying later places, which could take ages.
    """
    start, *rest = _WILDCARD.split(level)
    regex = re.escape(start)
    for at in range(0, len(rest), 2):
        group, anything = (f"any{at}", ".*?") if rest[at] == "*" else (rest[at][1:-1], ".+?")
        after = re.escape(rest[at + 1]) + (r"\Z" if at + 2 == len(rest) else "")
        regex += f"(?=(?P<{group}>{anything}){after})(?P={group}){after}"
    return re.compile(regex, re.IGNORECASE | re.S)


def _match(level: re.Pattern[str], item: Item) -> dict[str, str] | None:
    """The fields in an item's name. A file's ending is no part of an id or a name."""
    names = [item.name]
    if not item.is_folder and "file" not in level.groupindex:
        names.insert(0, PurePosixPath(item.name).stem)
    for name in names:
        if (found := level.fullmatch(name)) and found.groupdict().get("id", "?").strip():
            return found.groupdict()
    return None
