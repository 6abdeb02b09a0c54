"""Notes that only Java code gets."""

from judge.notes import student_note

NOTES = {
    "error_other_line_end": student_note(
        "An empty text was read as a number. "
        "After `nextInt()`, `nextLine()` gives only the rest of that number's line."
    ),
    "void_constructor": student_note(
        "`void {name}(…)` is a method, so the class has no constructor. Remove `void`."
    ),
}
