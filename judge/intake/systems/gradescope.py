"""Gradescope: `submission_{number}/`, beside `submission_metadata.yml`, which says whose each is.

That record also holds the autograder's output for every attempt, often hundreds of megabytes, and
Ruby's own tags. So it is read as a stream of events, which also leaves an id its leading zeros.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

import yaml

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import Item
from judge.intake.limits import GRADESCOPE_RECORD
from judge.intake.students import Student, choose_attempt, unnamed
from judge.intake.systems import Found, are_most
from judge.policy import Receipt

_UNDATED = datetime.min.replace(tzinfo=timezone.utc)
_MAX_DEPTH = 200
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null")
_Keys = tuple[str | int | None, ...]


class Submitter(NamedTuple):
    sid: str = ""
    email: str = ""
    name: str = ""


def read(items: Sequence[Item], labs: Sequence[Lab]) -> Found | None:
    record = next((each for each in items if each.name == GRADESCOPE_RECORD), None)
    if record is None or record.is_folder or record.problem:
        return None
    folders = [each for each in items if each is not record and each.name.startswith("submission_")]
    others = [each for each in items if not each.name.startswith("submission_")]
    if not are_most(len(folders), others):
        return None
    submissions = _read_record(record)
    people: dict[str, tuple[Submitter, dict[datetime, list[Item]]]] = {}
    for folder in folders:
        key = folder.name if folder.is_folder else folder.name.partition(".")[0]
        submitters, time = submissions.get(key, ([], None))
        # Each member of a group has the group's files. Work that is nobody's is still graded.
        for each in submitters or [Submitter()]:
            _first, attempts = people.setdefault(each.sid or each.email or key, (each, {}))
            attempts.setdefault(time or _UNDATED, []).append(unnamed(folder))
    students = []
    for id, (submitter, attempts) in people.items():
        chosen, time, notes = choose_attempt(attempts)
        aliases = (submitter.email,) if submitter.email not in ("", id) else ()
        receipt = Receipt(None if time is _UNDATED else time)
        students.append(
            Student.of(
                id, chosen, name=submitter.name, receipt=receipt, notes=notes, aliases=aliases
            )
        )
    return students, others


def _read_record(item: Item) -> dict[str, tuple[list[Submitter], datetime | None]]:
    """Who submitted and when, by the name of the submission's folder."""
    people: dict[str, dict[int, dict[str, str]]] = {}
    times: dict[str, datetime | None] = {}
    try:
        if not item.is_readable:
            raise ValueError(f"> {item.most_mb} MB")
        with open(item.path, "rb") as stream:
            for keys, value in _values(yaml.parse(stream, _LOADER)):
                match keys:
                    case str(key), "submitters", int(at), str(field) if field in Submitter._fields:
                        people.setdefault(key, {}).setdefault(at, {})[field] = value.strip()
                    case (str(key), "created_at") | (str(key), "created_at", "utc"):
                        times[key] = _time(value)
        if not people:
            raise ValueError(_("it names no submitters"))
    except (yaml.YAMLError, ValueError, OSError) as error:
        message = _("{file} cannot be read ({error}). Export the submissions again.")
        detail = getattr(error, "problem", None) or getattr(error, "reason", None) or error
        if mark := getattr(error, "problem_mark", None):
            detail = _("line {line}: {problem}").format(line=mark.line + 1, problem=detail)
        raise UsageError(message.format(file=item.name, error=detail)) from error
    return {
        key: ([Submitter(**fields) for fields in group.values()], times.get(key))
        for key, group in people.items()
    }


def _values(events: Iterable[yaml.Event]) -> Iterator[tuple[_Keys, str]]:
    """Each scalar near the top, with the keys and positions that lead to it."""
    keys: list[str | int | None] = []  # None where a mapping awaits its next key.
    anchors: dict[str | None, str] = {}
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            keys.append(None if isinstance(event, yaml.MappingStartEvent) else 0)
            if len(keys) > _MAX_DEPTH:
                raise ValueError(_("it is nested more than {limit} deep").format(limit=_MAX_DEPTH))
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            keys.pop()
        elif isinstance(event, yaml.NodeEvent) and keys:
            value = _text(event, anchors) if len(keys) <= 4 else ""
            if keys[-1] is None:
                keys[-1] = value.removeprefix(":")
                continue
            if value:
                yield tuple(keys), value
        if keys:
            keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else None


def _text(event: yaml.NodeEvent, anchors: dict[str | None, str]) -> str:
    if not isinstance(event, yaml.ScalarEvent):
        return anchors.get(event.anchor, "")
    value = "" if not event.style and event.value in _NULLS else str(event.value)
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _time(value: str) -> datetime | None:
    """A YAML time, which is UTC if it has no zone."""
    constructor = yaml.constructor.SafeConstructor()
    if not constructor.timestamp_regexp.match(value):
        return None
    time = constructor.construct_yaml_timestamp(yaml.ScalarNode("", value))
    if not isinstance(time, datetime):
        return None
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)
