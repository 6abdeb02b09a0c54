"""What a function's failures share: when it fails, and how its wrong answers differ.

Only inputs and answers are looked at, so the language does not matter. Each statement held on
every input that the program was given. A hidden case can refute one, and never supports it.
"""

from collections.abc import Sequence

from judge.bank.model import Lab
from judge.grading.patterns.conditions import shared_condition
from judge.grading.patterns.differences import shared_difference
from judge.grading.probes import Probes
from judge.kinds.base import Judgement
from judge.notes import Note


def patterns(
    lab: Lab, probes: Probes, shown: Sequence[Judgement], hidden: Sequence[Judgement]
) -> list[Note]:
    """At most one statement of each sort, from all that the function was seen to do."""
    if not probes.parameters or all(each.passed for each in shown):
        return []
    found = {
        "only": shared_condition(probes.parameters, shown, hidden),
        "always": shared_difference(lab, probes, shown, hidden),
    }
    common = {"function": probes.function, "count": len(shown)}
    return [Note(f"{sort}_{c[0]}", dict(c[1]) | common) for sort, c in found.items() if c]
