"""Why a final score is not the raw one, and why a score moved."""

from judge.i18n import N_

POLICY = {
    "late": N_("Late by {delay}: {percent}% off."),
    "late_flag": N_("Marked late by the course system: {percent}% off."),
    "overridden": N_("Set by the instructor: {reason}"),
    "no_receipt": N_("Nothing records when this was handed in, so it counts as on time."),
    "outdated": N_("Graded on other cases than the lab has now. Grade these files again."),
    "still_grading": N_("A submission is still being graded, so this score may change."),
    "record_lost": N_("The stored result is gone or damaged. Grade these files again."),
}

CAUSES = {
    "submission": N_("the submission changed"),
    "arrived": N_("handed in since"),
    "withdrawn": N_("no longer among the submissions"),
    "bank": N_("the bank changed"),
    "reference": N_("the reference changed"),
    "seed": N_("the seed changed"),
    "judge": N_("the judge changed"),
    "retried": N_("the judge had failed"),
    "repeated": N_("graded again, with nothing changed"),
    "unknown": N_("first graded by an earlier release"),
    "receipt": N_("the course system's record changed"),
    "policy": N_("the policy changed"),
}
