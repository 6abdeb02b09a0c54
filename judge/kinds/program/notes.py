"""What is wrong with a program's output."""

from judge.notes import student_note

NOTES = {
    "output_differs": student_note(
        "Line {actual_line} of your output has “{actual}” where “{expected}” belongs.", "spaces"
    ),
    "output_ends": student_note(
        "Your output ends too soon: “{expected}” should come next.", "spaces"
    ),
    "output_extra": student_note(
        "Your output should have ended, but goes on with “{actual}” on line {actual_line}.",
        "spaces",
    ),
    "line_missing": student_note(
        "Your output lacks the line “{text}”. The order of lines does not matter.", "unordered"
    ),
    "line_extra": student_note(
        "Line {number} of your output, “{text}”, should not be there. "
        "The order of lines does not matter.",
        "unordered",
    ),
    "line_repeated": student_note(
        "Your output has the line “{text}” too often, again on line {number}.", "unordered"
    ),
}
