"""A digest of what one student handed in."""

from hashlib import sha256

from judge.intake.files import list_files
from judge.intake.students import Student


def handed_in_fingerprint(student: Student) -> str:
    files, refused = list_files(student.paths)
    found = [(str(file.name), sha256(file.path.read_bytes()).hexdigest()) for file in files]
    return sha256(ascii((found, refused, student.notes)).encode()).hexdigest()[:32]
