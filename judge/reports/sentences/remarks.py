"""What is worth saying about a submission, beside its score."""

from judge.i18n import N_

REMARKS = {
    "top_level_input": N_(
        "{place} asks for input while the file loads, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_exit": N_(
        "{place} ends the program while the file loads, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_error": N_(
        "{place} failed while the file loaded ({type}: {message}), so it was skipped. "
        'If it only tries your code out, put it under `if __name__ == "__main__":`.'
    ),
    "top_level_demo": N_(
        "{place} tries your function out, so it was skipped. That costs no points. "
        'Put such lines under `if __name__ == "__main__":`.'
    ),
    "top_level_limit": N_(
        "{place} did not finish while the file loaded, so it was skipped. "
        'If it only tries your code out, put it under `if __name__ == "__main__":`.'
    ),
    "top_level_cell": N_("{place} does not compile ({message}), so that cell was skipped."),
    "cell_failed": N_("{place} failed ({type}: {message}), so it was skipped."),
    "unusable": N_("Your code could not be run. {cause}"),
    "several_files": N_("{chosen} was graded for this lab, and not {others}."),
    "constant_answer": N_("{function} gave {value} for every input, so its points came by chance."),
    "unsteady": N_("The same input sometimes passes and sometimes fails. Is something random?"),
    "cases_withheld": N_(
        "Grading also uses hidden cases that this handout does not have. Their points: {points}."
    ),
    "unscored_passed": N_("It also passed {count} more inputs, which carry no points."),
    "unscored_failure": N_(
        "Full marks this time, but your code fails on another input, so it could lose points "
        "when it is graded."
    ),
}
