"""Decide which file answers which lab."""

import re
from collections.abc import Sequence

from judge.bank.model import Lab
from judge.intake.files import File
from judge.intake.supplied import admit_headers, fit, may_answer, name_among, provided_copies
from judge.kinds import kinds_in
from judge.languages.base import language
from judge.languages.failures import near_miss
from judge.languages.registry import BUILT_IN


def match_labs(files: Sequence[File], labs: Sequence[Lab], alone: bool) -> dict[str, list[File]]:
    """For each lab that was handed in, the file to grade and then its rivals.

    By the name that a lab's `hand_in` asks for, then by the names that a file defines, then by
    a misspelling of them, then by its name, and last, with `alone`, as the only lab selected.
    An earlier attempt's file is taken only for a
    lab that no later one answers, and a zip's only after the files that lie beside it.
    """
    admit_headers(files, labs)
    defined = {
        file: language(file.language).definitions(file.text) for file in files if file.language
    }
    required = {lab.id: required_names(lab) for lab in labs}

    def rank(file: File, lab: Lab) -> tuple[object, ...]:
        stem = file.name.stem.lower()
        return (
            file.language not in lab.languages,
            file.location.nesting,
            _part_number(file, lab),
            stem != lab.file.lower(),
            -len(required[lab.id] & defined[file]),
            not _is_named(file, lab),
            len(file.name.parts),
            stem != "main",
            len(stem),
        )

    def is_part(file: File, lab: Lab) -> bool:
        """Where several labs ask for its name, its folder decides, and then what it defines."""
        if not name_among(file, lab.hand_in):
            return False
        asking = [each for each in labs if name_among(file, each.hand_in)]
        asking = [each for each in labs if names_lab(str(file.name.parent), each)] or asking
        if len(asking) > 1:
            beside = [f for f in defined if f.name.parent == file.name.parent]
            fits = [sum(fit(f, e) for f in beside if name_among(f, e.hand_in)) for e in asking]
            asking = [each for each, own in zip(asking, fits, strict=True) if own == max(fits)]
        return asking == [lab]

    def defines(file: File, lab: Lab) -> bool:
        return not defined[file].isdisjoint(required[lab.id])

    def misspells(file: File, lab: Lab) -> bool:
        return any(near_miss(name, defined[file]) for name in required[lab.id])

    def is_only_lab(file: File, lab: Lab) -> bool:
        if not alone or lab is not labs[0]:
            return False
        return file not in _used_by_others([file, *(found[0] for found in placed.values())])

    def is_only_program(file: File, lab: Lab) -> bool:
        """Nothing in a whole program says which lab it is for, so a newer one need not."""
        return not required[lab.id] and is_only_lab(file, lab) and file not in old_helpers

    def is_offered(file: File, lab: Lab) -> bool:
        return file.language in BUILT_IN or file.language in lab.languages

    def is_named_unoffered(file: File, lab: Lab) -> bool:
        return lab.takes(file.language) and _is_named(file, lab)

    def is_only_unoffered(file: File, lab: Lab) -> bool:
        return (lab.takes(file.language) or len(files) == 1) and is_only_lab(file, lab)

    # A stray script in a language that the lab does not offer never takes an answer's place.
    unoffered = (is_named_unoffered, is_only_unoffered)
    ages = sorted({file.location.age for file in defined})
    old_helpers = _used_by_others([*defined]) if len(ages) > 1 else set()
    rules = (is_part, defines, misspells, _is_named, is_only_program, is_named_unoffered)
    steps = [(age, rule) for age in ages for rule in rules]
    placed: dict[str, list[File]] = {}
    free = list(defined)
    for age, rule in (*steps, *((a, r) for r in (is_only_lab, is_only_unoffered) for a in ages)):
        for lab in labs:
            if lab.id in placed:
                continue
            own = (f for f in free if f.location.age == age and may_answer(f, lab, files))
            own = (file for file in own if is_offered(file, lab) != (rule in unoffered))
            if found := [file for file in own if rule(file, lab)]:
                helpers = set() if rule in rules[:3] else _used_by_others(found)
                placed[lab.id] = sorted(found, key=lambda f: (f in helpers, rank(f, lab)))
        taken = {file for found in placed.values() for file in found}
        for lab in (each for each in labs if each.id in placed):
            taken |= provided_copies(placed[lab.id][0], free, lab).keys()
        free = [file for file in free if file not in taken]
    return placed


def required_names(lab: Lab) -> frozenset[str]:
    return frozenset(name for kind in kinds_in(lab) for name in kind.required_names(lab))


def names_lab(text: str, lab: Lab) -> bool:
    """Whether `text` names the lab, as `Lab7 (1)`, `lab_7` and `lab7/Main` name `lab7`."""
    for name in (lab.file, lab.id):
        loosely = r"[\W_]?".join(map(re.escape, re.findall(r"\d+|[^\d\s_-]+", name)))
        if re.search(rf"(?<![a-z]){loosely}(?![a-z\d])", text, re.I):
            return True
    return False


def _part_number(file: File, lab: Lab) -> int:
    return [*lab.hand_in, None].index(name_among(file, lab.hand_in))


def _is_named(file: File, lab: Lab) -> bool:
    return names_lab(str(file.name.with_suffix("")), lab)


def _used_by_others(files: Sequence[File]) -> set[File]:
    names = {
        name
        for file in files
        if file.language
        for name in language(file.language).mentions(file.text) - {file.name.stem}
    }
    return {file for file in files if file.name.stem in names}
