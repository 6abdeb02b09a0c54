"""A digest of what one student handed in, by which a regrade knows that it is the same."""

import os
from hashlib import sha256

from judge.intake.files import File, list_files
from judge.intake.students import Student

_CHUNK = 1 << 20


def handed_in_fingerprint(student: Student) -> str:
    """Of names, bytes and notes: not of dates, nor of whether the class was zipped or where."""
    try:
        files, refused = list_files(student.handed_in())
        found = [(file.place.name, file.place.shown, _content(file)) for file in files]
    except OSError:
        return os.urandom(16).hex()  # Grading will say what is wrong, and that is never reused.
    return sha256(ascii((found, refused, student.notes)).encode()).hexdigest()[:32]


def _content(file: File) -> str:
    if not file.entry.is_readable:
        return ""
    found = sha256()
    with open(file.entry.path, "rb") as stream:
        while chunk := stream.read(min(_CHUNK, file.entry.size + 1)):
            found.update(chunk)
    return found.hexdigest()
