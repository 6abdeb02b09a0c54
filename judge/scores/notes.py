"""Why a final score is not the raw one, or may be out of date."""

from judge.notes import staff_note, student_note

NOTES = {
    "late": student_note("Late by {delay}: {percent}% off."),
    "late_flag": student_note("Marked late by the course system: {percent}% off."),
    "overridden": student_note("Set by the instructor: {reason}"),
    "points_added": student_note("Changed by the instructor ({points}): {reason}"),
    "override_stale": staff_note(
        "The override of {score} was set when the lab was out of {before}, and it is now out of "
        "{most}. Write `score: {score}/{before}` to keep its share, or `score: {score}/{most}` "
        "to keep its points.",
        topic="policy",
    ),
    "file_not_used": staff_note(
        "The policy names the file {file}, which is not the one that was graded. Check the name, "
        "and grade the download again.",
        topic="policy",
    ),
    "no_receipt": student_note(
        "Nothing records when this was handed in, so it counts as on time.", topic="untimed"
    ),
    "outdated": student_note(
        "Graded on other cases than the lab has now. Grade these files again.", topic="outdated"
    ),
    "still_grading": student_note(
        "A submission is still being graded, so this score may change.", topic="outdated"
    ),
    "marked_earlier": student_note(
        "The marks by hand were given to another submission than the one that counts.",
        topic="outdated",
    ),
    "record_lost": staff_note(
        "The stored result is gone or damaged. Grade these files again.", topic="judge"
    ),
}
