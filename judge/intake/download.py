"""Open what an instructor downloaded, and find the students in it."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.entry import Entry, listing
from judge.intake.files import is_archive
from judge.intake.pattern import Pattern
from judge.intake.recognise import System, holds_the_class, recognise, why_no_student
from judge.intake.students import Student
from judge.intake.systems import Found, plain
from judge.results import Note, Ungraded
from judge.sandbox.janitor import temporary_folder

__all__ = ["Download", "System", "describe", "open_download"]

_CHOICES = ("latest_attempt", "earlier_attempt_used", "latest_upload")


class Download(Struct, frozen=True):
    system: System
    students: list[Student]
    """In order of id."""
    strays: list[Ungraded]
    secrets: tuple[Path, ...]
    """Where the class's files lie, which no student's program may read."""


def open_download(
    source: Path, labs: Sequence[Lab], stack: ExitStack, pattern: str | None = None
) -> Download:
    """The students can be read until `stack` closes. A `pattern` makes any download plain."""
    names = None if pattern is None else Pattern(pattern)
    opened = _Opened(source, stack)
    try:
        entries = opened.top(labs)
        if not names and (recognised := recognise(entries, labs)):
            system, (students, others) = recognised
        else:
            entries = opened.unwrapped(entries, by_shape=not names)
            system, (students, others) = "plain", _plain(entries, labs, names, source)
    except OSError as error:
        message = _("{folder}: {reason}. Give a folder or zip of submissions.")
        folder = error.filename or source
        raise UsageError(message.format(folder=folder, reason=error.strerror)) from error
    strays = [_stray(entry, system, names) for entry in (*opened.left_out, *others)]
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


class _Opened:
    def __init__(self, source: Path, stack: ExitStack) -> None:
        self._source, self._stack = source, stack
        self._stem = ""
        self.secrets = [source]
        self.left_out: list[Entry] = []

    def top(self, labs: Sequence[Lab]) -> Sequence[Entry]:
        source = self._source
        if source.suffix.lower() == ".zip" and source.is_file():
            entries = self._unpack(source, source.stem, str(source))
        else:
            entries = listing(source)
        match [each for each in entries if each.may_be_work]:
            case [only] if only.is_zip and not only.problem and holds_the_class(only, labs):
                self.left_out += [each for each in entries if each is not only]
                return self._unpack(Path(only.path), only.name[:-4], repr(only.name))
        return entries

    def _unpack(self, file: Path, stem: str, shown: str) -> Sequence[Entry]:
        from judge.intake.archive import unpack

        self.secrets.append(self._stack.enter_context(temporary_folder()))
        entries, refused = unpack(file, self.secrets[-1], shown)
        self.left_out += refused
        self._stem = stem
        return entries

    def unwrapped(self, entries: Sequence[Entry], by_shape: bool) -> Sequence[Entry]:
        """Zipping a folder puts the class one level down, but a student's folder is no wrapper."""
        match entries:
            case [Entry(name=name, inside=inside)] if inside is not None:
                most = max(sum(e.is_folder for e in inside), sum(e.is_zip for e in inside))
                if name in (self._stem, "submissions") or (by_shape and most > 1):
                    return inside
        return entries


def _plain(
    entries: Sequence[Entry], labs: Sequence[Lab], names: Pattern | None, source: Path
) -> Found:
    beside = {each.name for each in entries if each.may_be_work and not each.is_zip}
    own, aside = [], []
    for entry in entries:
        if entry.is_zip and not entry.problem and (why := why_no_student(entry, beside, labs)):
            aside.append(replace(entry, problem=why))
        else:
            own.append(entry)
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


def _stray(entry: Entry, system: System, names: Pattern | None) -> Ungraded:
    if entry.may_be_work and (names or system != "plain"):
        reason = Note("unnamed")
    else:
        reason = Note("archive" if is_archive(entry.name) else "stray")
    return Ungraded("", entry.name, entry.problem or reason)
