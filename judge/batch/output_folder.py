"""The output folder, of which only this module knows the layout.

Everything is written aside first, and then moved into place.
"""

import errno
import html
import os
import re
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from judge.batch.from_results import ledger_from_results
from judge.batch.ledger import FORMAT, Ledger
from judge.batch.records import Records, writing
from judge.course.fingerprint import digest
from judge.errors import UsageError
from judge.i18n import _
from judge.sandbox.cleanup import temporary_folder, uninterrupted
from judge.text import one_line

WORKBOOK = "scores.xlsx"
_SCORES, _RESULTS, _INDEX, _STUDENTS = "scores.csv", "results.json", "index.html", "students"
_LEDGER, _LOCK = ".ledger", ".lock"
_OUR_MARK = b'<meta name="generator" content="labjudge">'


class _Versioned(Struct):
    format: int


class Staging(Struct, frozen=True):
    """Where a run writes its reports, until `OutputFolder.publish` moves them into place."""

    path: Path

    def write_page(self, name: str, page: bytes) -> None:
        self._write(f"{_STUDENTS}/{name}", [page])

    def write_class(self, results: Iterable[bytes], scores: bytes, class_page: bytes) -> None:
        self._write(_RESULTS, results)
        self._write(_SCORES, [scores])
        self._write(_INDEX, [class_page])

    def _write(self, name: str, parts: Iterable[bytes]) -> None:
        with writing(self.path.parent / name), (self.path / name).open("wb") as file:
            file.writelines(parts)


class OutputFolder(Struct, frozen=True):
    """The folder that --out names. Whoever reads or writes it holds `locked`."""

    path: Path

    @property
    def scores_file(self) -> Path:
        return self.path / _SCORES

    @property
    def class_page_file(self) -> Path:
        return self.path / _INDEX

    @property
    def records(self) -> Records:
        return Records(self.path / _LEDGER / "records")

    def page_file(self, name: str) -> Path:
        return self.path / _STUDENTS / name

    def read_page(self, name: str) -> bytes:
        """A student's page, which is empty if it cannot be read."""
        try:
            return self.page_file(name).read_bytes()
        except OSError:
            return b""

    def policy_copy(self, name: str) -> Path:
        return self.path / _LEDGER / f"policy-{digest(name)[:12]}.yaml"

    def policy_names(self) -> list[str]:
        """The policy files that the folder remembers."""
        ledger = self._read_ledger()
        return ledger.policies if ledger else []

    def relative(self, path: Path) -> str:
        """A path as the ledger stores it, so that a course and its output may be moved together."""
        path = path.resolve()
        with suppress(ValueError):  # They are on two drives.
            path = Path(os.path.relpath(path, self.path.resolve()))
        return os.fsencode(path.as_posix()).decode(errors="replace")

    def absolute(self, stored: str) -> Path:
        return Path(os.path.normpath(self.path.resolve() / stored))

    def require_outside(self, submissions: Path) -> None:
        if self.path.resolve().is_relative_to(submissions.resolve()):
            message = _("{folder} is among the submissions. Give --out a folder elsewhere.")
            raise UsageError(message.format(folder=self.path))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other command is using it. The lock ends with its holder, however it ends.

        A folder that was made only for the lock is removed again.
        """
        made = not self.path.exists()
        try:
            file = _take_lock(self.path)
        except OSError as error:
            message = _("{folder}: {reason}. Give --out a folder that you can write in.")
            raise UsageError(message.format(folder=self.path, reason=error.strerror)) from error
        try:
            yield
        finally:
            with file, suppress(OSError):  # Windows keeps an open file, which does no harm.
                (self.path / _LOCK).unlink()
                if made:
                    self.path.rmdir()

    def open_ledger(self, seed_given: bool = False) -> Ledger | None:
        """The ledger, made from results.json if need be. None if the folder has no results.

        A results.json that cannot be read is passed over only if its seed is not needed.
        """
        if ledger := self._read_ledger():
            return ledger
        try:
            ledger = self._ledger_from_results(self.records)
        except UsageError:
            if not seed_given:
                raise
        if ledger:
            self._write_ledger(ledger)
        return ledger

    @contextmanager
    def stored_results(self) -> Iterator[tuple[Ledger, Records]]:
        """The ledger and its records, read without changing the folder."""
        if ledger := self._read_ledger():
            yield self.require_results(ledger), self.records
            return
        with temporary_folder() as aside:
            yield self.require_results(self._ledger_from_results(Records(aside))), Records(aside)

    def require_results(self, ledger: Ledger | None) -> Ledger:
        if ledger is None or not ledger.shown_lab_ids():
            message = _("{folder} has no results. Run `labjudge grade` first, or give its --out.")
            raise UsageError(message.format(folder=self.path))
        return ledger

    def begin_grading(self, ledger: Ledger) -> None:
        """Make room for records. A first run notes its seed, without which it could not resume."""
        self.records.folder.mkdir(parents=True, exist_ok=True)
        if not ledger.labs:
            self._write_ledger(ledger)

    @contextmanager
    def staging(self) -> Iterator[Staging]:
        with temporary_folder(self.path) as aside:
            (aside / _STUDENTS).mkdir()
            yield Staging(aside)

    def publish(
        self,
        staging: Staging,
        ledger: Ledger,
        pages: Collection[str],
        policies: Mapping[str, bytes],
    ) -> None:
        """Move a run's reports into place, and then its ledger.

        `pages` are all that the class has now, whether written in `staging` or left as they were.
        """
        with uninterrupted():
            (self.path / _STUDENTS).mkdir(exist_ok=True)
            # First, as it is the one that a spreadsheet may hold open, and so refuse.
            with writing(self.scores_file):
                os.replace(staging.path / _SCORES, self.scores_file)
            # Before the new ones, of which one may differ from an old one only in letter case.
            for name in set(os.listdir(self.path / _STUDENTS)).difference(pages):
                if name.endswith(".html") and _OUR_MARK in self.read_page(name)[:500]:
                    self.page_file(name).unlink()
            for name in os.listdir(staging.path / _STUDENTS):
                os.replace(staging.path / _STUDENTS / name, self.page_file(name))
            for name in (_INDEX, _RESULTS):
                os.replace(staging.path / name, self.path / name)
            for name, content in policies.items():
                _write_whole(self.policy_copy(name), content)
            self._write_ledger(ledger)

    def require_room_for_copy(self, file: Path) -> None:
        """Refuse a file whose copy of the same name would replace itself, or one of our own."""
        copy, ours = self.path / file.name, (_SCORES, _RESULTS, _INDEX, _STUDENTS, WORKBOOK)
        if copy.exists() and copy.samefile(file):
            message = _("{file} would be overwritten by its filled copy. Move it out of {folder}.")
            raise UsageError(message.format(file=file, folder=self.path))
        if file.name.casefold() in ours or file.name.startswith((_LEDGER, _LOCK)):
            message = _(
                "{file}: labjudge keeps its own file of that name in {folder}. Rename yours."
            )
            raise UsageError(message.format(file=file, folder=self.path))

    def remove(self, name: str) -> None:
        """Remove a file that `adding` once put beside the reports."""
        (self.path / name).unlink(missing_ok=True)

    @contextmanager
    def adding(self) -> Iterator["NewFiles"]:
        """Add files beside the reports. None is put in place until all have been written."""
        with temporary_folder(self.path) as aside:
            new = NewFiles(aside, self.path)
            yield new
            with uninterrupted():
                for name, file in new.places.items():
                    try:
                        os.replace(aside / name, file)
                    except (PermissionError, IsADirectoryError) as error:
                        message = _("{file}: {reason}. Close it if it is open, or move it away.")
                        said = message.format(file=file, reason=error.strerror)
                        raise UsageError(said) from error

    @property
    def _ledger_file(self) -> Path:
        return self.path / _LEDGER / "ledger.json"

    def _read_ledger(self) -> Ledger | None:
        if not self._ledger_file.is_file():
            return None
        try:
            data = self._ledger_file.read_bytes()
            if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
                message = _(
                    "{folder} was written by a later labjudge. Upgrade, or give another --out."
                )
                raise UsageError(message.format(folder=self.path))
            return msgspec.json.decode(data, type=Ledger)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            message = _(
                "{file} cannot be read ({error}). Delete that file, and the results are read back "
                "from results.json; then give --policy and --roster again."
            )
            raise UsageError(message.format(file=self._ledger_file, error=error)) from error

    def _write_ledger(self, ledger: Ledger) -> None:
        _write_whole(self._ledger_file, msgspec.json.encode(ledger))

    def _ledger_from_results(self, records: Records) -> Ledger | None:
        file = self.path / _RESULTS
        return ledger_from_results(file, self._page_of, records) if file.exists() else None

    def _page_of(self, student: str) -> str:
        """A student's page, known by its title: one whose name was taken has a number after it."""
        stem = page_names([student])[0].removesuffix(".html")
        for copy in ("", *(f"~{number}" for number in range(2, 6))):
            page = self.read_page(f"{stem}{copy}.html").decode(errors="replace")
            title = re.search("<title>(.*) · labjudge</title>", page)
            if title and html.unescape(title[1]) == student:
                return page.replace("\r\n", "\n")
        return ""


class NewFiles(Struct, frozen=True):
    """The files that `OutputFolder.adding` is about to put in place."""

    aside: Path
    folder: Path
    places: dict[str, Path] = {}
    """Where each will be, by its name."""

    @contextmanager
    def file(self, name: str) -> Iterator[Path]:
        """Where to write the file of this name."""
        self.places[name] = self.folder / name
        with writing(self.places[name]):
            yield self.aside / name


def page_names(students: Iterable[str]) -> list[str]:
    """A file name for each student that is safe, and apart from the others on any system."""
    names, taken = [], set()
    for student in students:
        stem = re.sub(r'[\\/:*?"<>|\x00-\x1f\x7f]', "_", student)
        stem = stem.encode()[:230].decode(errors="ignore")
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}~{copy}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


def _take_lock(out: Path) -> BinaryIO:
    for attempt in count():
        out.mkdir(parents=True, exist_ok=True)
        file = (out / _LOCK).open("ab")
        # The last holder may have removed this file between our opening and our locking it.
        with suppress(FileNotFoundError):
            if _try_lock(file) and os.path.samestat(os.fstat(file.fileno()), os.stat(file.name)):
                break
        file.close()
        if attempt == 0:
            message = _("Another labjudge is using {folder}. Waiting for it to finish.")
            print(message.format(folder=one_line(str(out))), file=sys.stderr, flush=True)
        time.sleep(0.1)
    return file


def _try_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some network drives have no locks, and are still a place to write.
        return error.errno in (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)
    return True


def _write_whole(file: Path, data: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    aside = file.with_suffix(".new")
    with writing(file), aside.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    os.replace(aside, file)
