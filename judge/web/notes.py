"""What the website adds to a result."""

from judge.notes import staff_note

NOTES = {
    "other_section": staff_note("They did this lab with section {section}.", topic="outdated"),
    "score_kept": staff_note(
        "The rejudge failed on this submission, so its earlier score stands. {cause}", topic="judge"
    ),
}
