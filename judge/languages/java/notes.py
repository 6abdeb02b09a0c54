"""Notes that only Java code gets."""

from judge.notes import student_note

NOTES = {
    "void_constructor": student_note(
        "`void {name}(…)` is a method, so the class has no constructor. Remove `void`."
    ),
}
