"""Notes that only C code gets."""

from judge.notes import student_note

NOTES = {
    "beyond_c": student_note(
        "C cannot take or give the type {type} that `{function}` has in this lab. "
        "Answer in another language."
    ),
}
