"""Where the ledger lies in an output folder, and how it is read and written."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _
from judge.ledger.model import FORMAT, Ledger
from judge.ledger.records import Records
from judge.reports.folder import LEDGER

_FILE = "ledger.json"


class _Versioned(Struct):
    format: int


def records_of(out: Path) -> Records:
    return Records(out / LEDGER / "records")


def read_ledger(out: Path) -> Ledger | None:
    file = out / LEDGER / _FILE
    if not file.is_file():
        return None
    try:
        data = file.read_bytes()
        if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
            message = _("{folder} was written by a later labjudge. Upgrade, or give another --out.")
            raise UsageError(message.format(folder=out))
        return msgspec.json.decode(data, type=Ledger)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        message = _(
            "{file} cannot be read ({error}). Delete that file, and the results are read back "
            "from results.json; then give --policy and --roster again."
        )
        raise UsageError(message.format(file=file, error=error)) from error


def write_ledger(out: Path, ledger: Ledger) -> None:
    write_whole(out / LEDGER / _FILE, msgspec.json.encode(ledger))


def write_whole(file: Path, data: bytes) -> None:
    file.parent.mkdir(exist_ok=True)
    aside = file.with_suffix(".new")
    with aside.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    os.replace(aside, file)


def path_from(out: Path, path: Path) -> str:
    """Relative where it can be, so that a course and its output may be moved together."""
    path = path.resolve()
    with suppress(ValueError):  # They are on two drives.
        path = Path(os.path.relpath(path, out.resolve()))
    return os.fsencode(path.as_posix()).decode(errors="replace")


def path_to(out: Path, stored: str) -> Path:
    return Path(os.path.normpath(out.resolve() / stored))
