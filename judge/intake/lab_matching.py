"""Decide which file answers which lab."""

import re
from collections.abc import Sequence

from judge.bank.model import Lab
from judge.intake.files import File
from judge.kinds import kinds_in
from judge.languages.base import language
from judge.languages.failures import near_miss


def match_labs(files: Sequence[File], labs: Sequence[Lab], alone: bool) -> dict[str, list[File]]:
    """For each lab that was handed in, the file to grade and then its rivals.

    By the names that a file defines, then by a misspelling of them, then by its name, and
    last, with `alone`, as the only lab selected. An earlier attempt's file is taken only for a
    lab that no later one answers, and a zip's only after the files that lie beside it.
    """
    defined = {
        file: language(file.language).definitions(file.text) for file in files if file.language
    }
    required = {lab.id: required_names(lab) for lab in labs}

    def rank(file: File, lab: Lab) -> tuple[object, ...]:
        stem = file.name.stem.lower()
        return (
            file.language not in lab.languages,
            file.location.nesting,
            stem != lab.file.lower(),
            -len(required[lab.id] & defined[file]),
            not _is_named(file, lab),
            len(file.name.parts),
            stem != "main",
            len(stem),
        )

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

    ages = sorted({file.location.age for file in defined})
    old_helpers = _used_by_others([*defined]) if len(ages) > 1 else set()
    steps = [(a, rule) for a in ages for rule in (defines, misspells, _is_named, is_only_program)]
    placed: dict[str, list[File]] = {}
    free = list(defined)
    for age, rule in (*steps, *((age, is_only_lab) for age in ages)):
        for lab in labs:
            if lab.id in placed:
                continue
            if found := [file for file in free if file.location.age == age and rule(file, lab)]:
                helpers = set() if rule in (defines, misspells) else _used_by_others(found)
                placed[lab.id] = sorted(found, key=lambda f: (f in helpers, rank(f, lab)))
        free = [file for file in free if not any(file in each for each in placed.values())]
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
