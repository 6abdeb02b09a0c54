"""A site's record as one zip, which restores into either database and into later releases.

It holds `labjudge.json`, and for each table a file of JSON lines: the columns, then the rows.
"""

import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _

FORMAT = 1
_APP = "labjudge"
_MANIFEST = "labjudge.json"
_NOT_BACKED_UP = ("loginfailure", "release", "sentform")
_BATCH = 100
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, msgspec.DecodeError)


class _Manifest(Struct, frozen=True):
    format: int
    migration: str = ""
    """The tables are as this one left them."""


class Backup(Struct, frozen=True):
    archive: zipfile.ZipFile
    migration: str


def write(file: Path) -> dict[str, int]:
    """Back up one moment of a site that may be running. Gives each table's number of rows."""
    if file.exists() and not _is_backup(file):
        message = _("{file} is there already, and is no backup. Give another name.")
        raise UsageError(message.format(file=file))
    migration = max(n for app, n in MigrationLoader(connection).applied_migrations if app == _APP)
    try:
        with tempfile.TemporaryDirectory(prefix=".labjudge-", dir=file.parent) as folder:
            aside = Path(folder, "backup")
            aside.touch(mode=0o600)
            with aside.open("wb") as stream:
                with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive, _one_moment():
                    archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, migration)))
                    counts = {name: _dump(archive, name, m) for name, m in _tables(migration)}
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(aside, file)
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    return counts


@contextmanager
def opened(file: Path) -> Iterator[Backup]:
    if not file.is_file():
        message = _("{file}: no such file. Give one that `labjudge backup` wrote.")
        raise UsageError(message.format(file=file))
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest)
            if manifest.format > FORMAT:
                raise _too_new(file)
            yield Backup(archive, manifest.migration)
    except (*_DAMAGE, ValidationError, DataError, IntegrityError) as error:
        message = _("{file} is damaged, or is not a labjudge backup. Nothing was restored.")
        raise UsageError(message.format(file=file)) from error


def restore(backup: Backup) -> dict[str, int]:
    from judge.web.models import User

    if (_APP, backup.migration) not in MigrationLoader(connection).disk_migrations:
        raise _too_new(backup.archive.filename)
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise UsageError(
            _("This website already has accounts. Restore into a new --data or --database.")
        )
    call_command("migrate", _APP, backup.migration, verbosity=0)
    tables = _tables(backup.migration)
    with transaction.atomic(), connection.cursor() as cursor:
        counts = {name: _load(backup.archive, name, model) for name, model in tables}
        for statement in connection.ops.sequence_reset_sql(no_style(), [m for _n, m in tables]):
            cursor.execute(statement)
    call_command("migrate", verbosity=0)
    return counts


def _tables(migration: str) -> list[tuple[str, Any]]:
    apps = MigrationLoader(connection).project_state((_APP, migration)).apps
    return [
        (name, model) for name, model in apps.all_models[_APP].items() if name not in _NOT_BACKED_UP
    ]


@contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees no later change, and holds none up."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _dump(archive: zipfile.ZipFile, name: str, model: Any) -> int:
    columns, count = [field.attname for field in model._meta.fields], 0
    with archive.open(f"{name}.jsonl", "w", force_zip64=True) as lines:
        lines.write(msgspec.json.encode(columns) + b"\n")
        for row in model._base_manager.order_by("pk").values_list(*columns).iterator(_BATCH):
            lines.write(msgspec.json.encode(row) + b"\n")
            count += 1
    return count


def _load(archive: zipfile.ZipFile, name: str, model: Any) -> int:
    known, count = {field.attname: field for field in model._meta.fields}, 0
    with archive.open(f"{name}.jsonl") as lines:
        fields = [known[column] for column in msgspec.json.decode(lines.readline())]
        rows = (zip(fields, msgspec.json.decode(line), strict=True) for line in lines)
        made = (model(**{f.attname: f.to_python(value) for f, value in row}) for row in rows)
        while batch := list(islice(made, _BATCH)):
            count += len(model._base_manager.bulk_create(batch))
    return count


def _is_backup(file: Path) -> bool:
    try:
        with opened(file):
            return True
    except (UsageError, OSError):
        return False


def _too_new(file: object) -> UsageError:
    message = _("{file} was written by a later labjudge. Upgrade labjudge to restore it.")
    return UsageError(message.format(file=file))
