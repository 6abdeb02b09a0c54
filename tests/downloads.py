"""Each course system's download, made from `{student: {file: text}}`.

A student is an id, or `(id, name)`. Each function gives the entries, which `zipped` makes into a
zip and `tests.support.write` into a folder. Join two sets of entries with `|` for two attempts.
"""

import io
import zipfile
from datetime import datetime, timezone
from itertools import count

import yaml

TIME = datetime(2026, 8, 28, 21, 19)
_serial = count(7001)


def zip_bytes(entries):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return data.getvalue()


def zipped(file, entries):
    file.write_bytes(zip_bytes(entries))
    return file


def _each(students):
    for student, files in students.items():
        id_, name = student if isinstance(student, tuple) else (student, f"Student {student}")
        yield id_, name, files


def plain(students):
    return {
        f"{id_}/{file}": text for id_, _, files in _each(students) for file, text in files.items()
    }


def canvas(students, late=()):
    """Ids are numbers. `late` holds the ids that Canvas flags."""
    entries = {}
    for id_, name, files in _each(students):
        squeezed = "".join(reversed(name.lower().split()))
        flag = "LATE_" if id_ in late else ""
        for file, text in files.items():
            entries[f"{squeezed}_{flag}{id_}_{next(_serial)}_{file}"] = text
    return entries


def moodle(students, joint="/"):
    """Ids are participant numbers. Before Moodle 4.1 `joint` is "_/", or "_" without folders."""
    return {
        f"{name}_{id_}_assignsubmission_file{joint}{file}": text
        for id_, name, files in _each(students)
        for file, text in files.items()
    }


def blackboard(students, time=TIME, title="Lab 7", receipts=True):
    """Ids are usernames."""
    entries = {}
    for id_, name, files in _each(students):
        attempt = f"{title}_{id_}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        receipt = (
            f"Name: {name} ({id_})\nAssignment: {title}\n"
            f"Date Submitted: {time:%A, %B %d, %Y %I:%M:%S %p} ICT\n"
            "Current Grade: Needs Grading\n\nFiles:\n"
        )
        for file, text in files.items():
            entries[f"{attempt}_{file}"] = text
            receipt += f"\tOriginal filename: {file}\n\tFilename: {attempt}_{file}\n\n"
        if receipts:
            entries[f"{attempt}.txt"] = receipt
    return entries


def brightspace(students, time=TIME, joint=" - "):
    """Ids are numbers. `joint` is "/" for a folder per attempt."""
    when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
    return {"index.html": "<html></html>"} | {
        f"{id_}-46138 - {name} - {when}{joint}{file}": text
        for id_, name, files in _each(students)
        for file, text in files.items()
    }


def gradescope(students, times=None):
    """Ids are student ids, and each email is `s<id>@example.edu`. `times` is by id, with zones."""
    top, entries, records = "assignment_4567_export", {}, {}
    for id_, name, files in _each(students):
        folder = f"submission_{next(_serial)}"
        records[folder] = {
            ":submitters": [{":name": name, ":sid": id_, ":email": f"s{id_}@example.edu"}],
            ":created_at": (times or {}).get(id_, TIME.replace(tzinfo=timezone.utc)),
            ":score": 0.0,
        }
        entries |= {f"{top}/{folder}/{file}": text for file, text in files.items()}
    metadata = yaml.safe_dump(records, allow_unicode=True, sort_keys=False)
    return entries | {f"{top}/submission_metadata.yml": metadata}


SYSTEMS = {
    each.__name__: each for each in (plain, canvas, moodle, blackboard, brightspace, gradescope)
}
