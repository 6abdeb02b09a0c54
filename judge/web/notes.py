"""What the website adds to a result."""

from judge.notes import staff_note

NOTES = {
    "score_kept": staff_note(
        "The rejudge failed on this submission, so its earlier score stands. {cause}", topic="judge"
    ),
}
