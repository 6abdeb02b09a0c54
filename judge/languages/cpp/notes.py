"""Notes that only C++ code gets."""

from judge.notes import student_note

NOTES = {
    "include_outside": student_note(
        "The code includes a file that is not part of your submission.", topic="trespass"
    ),
}
