"""Read who submitted, and when, from Gradescope's `submission_metadata.yml`.

It also holds the autograder's output for every attempt, often hundreds of megabytes, and Ruby's
own tags. So it is read as a stream of events, which also leaves an id its leading zeros.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from typing import NamedTuple

import yaml

from judge.errors import UsageError
from judge.i18n import _
from judge.intake.entry import Entry

_MOST_DEPTH = 200
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null")
_Keys = tuple[str | int | None, ...]


class Submitter(NamedTuple):
    sid: str = ""
    email: str = ""
    name: str = ""


def read_record(entry: Entry) -> dict[str, tuple[list[Submitter], datetime | None]]:
    """By the name of the submission's folder."""
    people: dict[str, dict[int, dict[str, str]]] = {}
    times: dict[str, datetime | None] = {}
    try:
        if not entry.is_readable:
            raise ValueError(f"> {entry.most_mb} MB")
        with open(entry.path, "rb") as stream:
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
        raise UsageError(message.format(file=entry.name, error=detail)) from error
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
            if len(keys) > _MOST_DEPTH:
                raise ValueError(_("it is nested more than {limit} deep").format(limit=_MOST_DEPTH))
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
    """YAML takes a time without a zone for UTC."""
    constructor = yaml.constructor.SafeConstructor()
    if not constructor.timestamp_regexp.match(value):
        return None
    time = constructor.construct_yaml_timestamp(yaml.ScalarNode("", value))
    if not isinstance(time, datetime):
        return None
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)
