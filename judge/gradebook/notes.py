"""How a download met the roster."""

from judge.notes import staff_note

NOTES = {
    "not_on_roster": staff_note(
        "Nobody on the roster matches this work. Add the student, or put {id} in their row "
        "under the header `Alias`. If it is a group's, give --groups.",
        topic="unmatched",
    ),
    "ambiguous_match": staff_note(
        "This work could belong to any of {people}, and was given to none. In the roster, put {id} "
        "in the right row under the header `Alias`.",
        topic="unmatched",
    ),
    "match_taken": staff_note(
        "Both this and other work match {people}. In the roster, put {id} in the right row under "
        "the header `Alias`.",
        topic="unmatched",
    ),
    "maybe_theirs": staff_note("The work listed under {id} may be theirs.", topic="unmatched"),
    "maybe_in_group": staff_note(
        "They may share the work of a group, such as {group}, so `export` writes them no 0. "
        "Grade again with --groups and the list of groups.",
        topic="unmatched",
    ),
    "unread_time": staff_note(
        "The worksheet's time `{text}` could not be read. Download it with Moodle in English or "
        "Thai, and give it without saving it from a spreadsheet.",
        topic="unmatched",
    ),
}
