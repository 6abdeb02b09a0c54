"""What went wrong with the judge or the course."""

from judge.i18n import N_

FAULTS = {
    "tool_missing": N_("`{tool}` is not installed. Install the package {package}."),
    "sandbox_failed": N_("The sandbox failed ({detail}). Run `labjudge doctor`."),
    "system": N_("The judge could not go on: {detail}"),
    "hook_failed": N_("`{function}` in {file} failed: {detail}"),
    "reference_failed": N_("{file} failed. {cause} Input: {args}"),
    "course_failed": N_(
        "{file} failed. The details may quote a hidden case, so only `labjudge grade` shows them."
    ),
    "extra_lost": N_("Some feedback is missing; no score is affected. {cause}"),
}

HOLES = {
    "checker": N_("The checker rejects its answer ({code})."),
    "not_repeatable": N_("`{case}` differs between two draws of seed {seed}. Use only `rng`."),
    "not_repeatable_elsewhere": N_(
        "The draw of a seed differs from run to run. Use only `rng`, and sort sets before use."
    ),
    "invalid_input": N_("`valid` rejects an input of `{case}` (seed {seed}): {args}"),
    "reference_loses": N_("{file} fails `{case}` (seed {seed}) within half the limits. {cause}"),
    "constant_scores": N_(
        "Always answering {value} scores {points}, more than half (seed {seed})."
    ),
    "mistake_escapes": N_(
        "{file} has full marks in {passes} of {draws} draws, first for seed {seed}."
    ),
    "mistake_unusable": N_("{file} cannot be run. {cause}"),
}
