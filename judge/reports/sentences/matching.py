"""How a download met the roster."""

from judge.i18n import N_

MATCHING = {
    "not_on_roster": N_(
        "Nobody on the roster matches this work. Add the student, or put {id} in their row "
        "under the header `Alias`."
    ),
    "ambiguous_match": N_(
        "This work could belong to any of {people}, and was given to none. In the roster, put {id} "
        "in the right row under the header `Alias`."
    ),
    "match_taken": N_(
        "Both this and other work match {people}. In the roster, put {id} in the right row under "
        "the header `Alias`."
    ),
    "maybe_theirs": N_("The work listed under {id} may be theirs."),
    "unread_time": N_(
        "The worksheet's time `{text}` could not be read. Download it with Moodle in English or "
        "Thai, and give it without saving it from a spreadsheet."
    ),
}
