"""Open what an instructor downloaded, and find the students in it."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import Item, is_archive, listing
from judge.intake.recognise import System, holds_the_class, recognise, why_no_student
from judge.intake.students import Student
from judge.intake.systems import Found, plain
from judge.intake.systems.plain import Pattern
from judge.notes import Note
from judge.results import Ungraded
from judge.sandbox.cleanup import temporary_folder

__all__ = ["Download", "System", "describe", "open_download"]

_CHOICES = ("latest_attempt", "earlier_attempt_used", "latest_upload")


class Download(Struct, frozen=True):
    """A class's work, with the files that are nobody's."""

    system: System
    students: list[Student]
    """In order of id."""
    strays: list[Ungraded]
    secrets: tuple[Path, ...]
    """Where the class's files lie, which no student's program may read."""


def open_download(
    source: Path,
    labs: Sequence[Lab],
    stack: ExitStack,
    pattern: str | None = None,
    known: Mapping[str, str] | None = None,
) -> Download:
    """Open a folder or zip until `stack` closes. A `pattern` makes any download plain.

    `known` has a roster's names by id, for a file name that can be read in two ways.
    """
    names = None if pattern is None else Pattern(pattern)
    opened = _Unpacker(source, stack)
    try:
        items = opened.top(labs)
        if not names and (recognised := recognise(items, labs, known)):
            system, (students, others) = recognised
        else:
            items = opened.unwrapped(items, by_shape=not names)
            system, (students, others) = "plain", _plain(items, labs, names, source)
    except OSError as error:
        message = _("{folder}: {reason}. Give a folder or zip of submissions.")
        folder = error.filename or source
        raise UsageError(message.format(folder=folder, reason=error.strerror)) from error
    strays = [_stray(item, system, names) for item in (*opened.left_out, *others)]
    if not students:
        raise _nobody(source, strays)
    students = [_located(each, source) for each in sorted(students, key=lambda s: s.id)]
    return Download(system, students, strays, tuple(opened.secrets))


def describe(download: Download) -> str:
    """One line on what was recognised and chosen. A plain download needs none."""
    if download.system == "plain":
        return ""
    students = download.students
    line = _("{system} download. Students: {count}.")
    parts = [line.format(system=download.system.title(), count=len(students))]
    if again := sum(any(note.code in _CHOICES for note in each.notes) for each in students):
        parts.append(
            _("With several attempts, of which the latest with code was taken: {count}.").format(
                count=again
            )
        )
    if late := sum(bool(each.receipt.late) for each in students):
        parts.append(_("Marked late: {count}.").format(count=late))
    return " ".join(parts)


class _Unpacker:
    """Opens a download's folder or zip, and keeps track of what it leaves out."""

    def __init__(self, source: Path, stack: ExitStack) -> None:
        self._source, self._stack = source, stack
        self._stem = ""
        self.secrets = [source]
        self.left_out: list[Item] = []

    def top(self, labs: Sequence[Lab]) -> Sequence[Item]:
        source = self._source
        if source.suffix.lower() == ".zip" and source.is_file():
            items = self._unpack(source, source.stem, str(source))
        else:
            items = listing(source)
        match [each for each in items if each.may_be_work]:
            case [only] if only.is_zip and not only.problem and holds_the_class(only, labs):
                self.left_out += [each for each in items if each is not only]
                return self._unpack(Path(only.path), only.name[:-4], repr(only.name))
        return items

    def _unpack(self, file: Path, stem: str, shown: str) -> Sequence[Item]:
        from judge.intake.zips import unpack

        self.secrets.append(self._stack.enter_context(temporary_folder()))
        items, refused = unpack(file, self.secrets[-1], shown)
        self.left_out += refused
        self._stem = stem
        return items

    def unwrapped(self, items: Sequence[Item], by_shape: bool) -> Sequence[Item]:
        """The class, from one level down if a folder was zipped that is not a student's."""
        match items:
            case [Item(name=name, inside=inside)] if inside is not None:
                most = max(sum(e.is_folder for e in inside), sum(e.is_zip for e in inside))
                if name in (self._stem, "submissions") or (by_shape and most > 1):
                    return inside
        return items


def _plain(
    items: Sequence[Item], labs: Sequence[Lab], names: Pattern | None, source: Path
) -> Found:
    beside = {each.name for each in items if each.may_be_work and not each.is_zip}
    own, aside = [], []
    for item in items:
        if item.is_zip and not item.problem and (why := why_no_student(item, beside, labs)):
            aside.append(replace(item, problem=why))
        else:
            own.append(item)
    students, others = names.read(own, source) if names else plain.read(own, labs)
    return students, aside + others


def _nobody(source: Path, strays: Sequence[Ungraded]) -> UsageError:
    message = _("{folder} has no submissions. Put one folder or file per student in it.")
    first = {each.reason.code: each.file for each in reversed(strays)}
    if file := first.get("whole_class"):
        message = _("{folder} holds whole downloads. Grade one at a time, such as {file}.")
    elif file := first.get("bad_name") or first.get("link"):
        message = _(
            "{folder} has no submissions but {file}, which is a link or has a name that cannot "
            "be used. Zip the files themselves, from inside their folder."
        )
    return UsageError(message.format(folder=source, file=repr(file)))


def _located(student: Student, source: Path) -> Student:
    paths = [Path(each.path) if each.path else source / each.given for each in student.handed_in()]
    return replace(student, paths=tuple(paths) or (source / student.id,))


def _stray(item: Item, system: System, names: Pattern | None) -> Ungraded:
    if item.may_be_work and (names or system != "plain"):
        reason = Note("unnamed")
    else:
        reason = Note("archive" if is_archive(item.name) else "stray")
    return Ungraded("", item.name, item.problem or reason)
