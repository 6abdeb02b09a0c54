"""Why a final score is not the raw one, or may be out of date."""

from judge.notes import staff_note, student_note

NOTES = {
    "late": student_note("Late by {delay}: {percent}% off."),
    "late_flag": student_note("Marked late by the course system: {percent}% off."),
    "overridden": student_note("Set by the instructor: {reason}"),
    "no_receipt": student_note(
        "Nothing records when this was handed in, so it counts as on time.", topic="untimed"
    ),
    "outdated": student_note(
        "Graded on other cases than the lab has now. Grade these files again.", topic="outdated"
    ),
    "still_grading": student_note(
        "A submission is still being graded, so this score may change.", topic="outdated"
    ),
    "record_lost": staff_note(
        "The stored result is gone or damaged. Grade these files again.", topic="judge"
    ),
}
