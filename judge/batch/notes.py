"""Why a run on a class stopped."""

from judge.notes import staff_note

NOTES = {
    "write_failed": staff_note(
        "{file} could not be written: {reason}. Fix that, and run the same command again. "
        "Finished results are kept, so it goes on from here.",
        topic="judge",
    ),
}
