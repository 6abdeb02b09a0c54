"""Decide which file answers which lab."""

import re
from collections.abc import Sequence

from judge.course.model import Lab
from judge.intake.files import File
from judge.languages.failures import near_miss
from judge.languages.registry import language


def place(files: Sequence[File], labs: Sequence[Lab], alone: bool) -> dict[str, list[File]]:
    """For each lab that was handed in, the file to grade and then its rivals.

    By the functions that a file defines, then by a misspelling of them, then by its name, and
    last, with `alone`, as the only lab selected.
    """
    defined = {
        file: language(file.language).definitions(file.text) for file in files if file.language
    }

    def rank(file: File, lab: Lab) -> tuple[object, ...]:
        stem = file.name.stem.lower()
        functions = len(lab.functions.keys() & defined[file])
        return (
            stem != lab.file.lower(),
            -functions,
            not _is_named(file, lab),
            len(file.name.parts),
            stem != "main",
            len(stem),
        )

    def defines(file: File, lab: Lab) -> bool:
        return not lab.whole_program and not defined[file].isdisjoint(lab.functions)

    def misspells(file: File, lab: Lab) -> bool:
        return not lab.whole_program and any(near_miss(f, defined[file]) for f in lab.functions)

    def is_only_lab(file: File, lab: Lab) -> bool:
        return alone and lab is labs[0]

    placed: dict[str, list[File]] = {}
    free = list(defined)
    for rule in (defines, misspells, _is_named, is_only_lab):
        for lab in labs:
            if lab.id not in placed and (found := [file for file in free if rule(file, lab)]):
                helpers = _used_by_others(found) if rule in (_is_named, is_only_lab) else set()
                placed[lab.id] = sorted(found, key=lambda f: (f in helpers, rank(f, lab)))
        free = [file for file in free if not any(file in each for each in placed.values())]
    return placed


def _is_named(file: File, lab: Lab) -> bool:
    """As `Lab7 (1).py`, `lab_7.py`, `6630001021_lab7.py` or `lab7/Main.java` are for `lab7`."""
    for name in (lab.file, lab.id):
        loosely = r"[\W_]?".join(map(re.escape, re.findall(r"\d+|[^\d\s_-]+", name)))
        if re.search(rf"(?<![a-z]){loosely}(?![a-z\d])", str(file.name.with_suffix("")), re.I):
            return True
    return False


def _used_by_others(files: Sequence[File]) -> set[File]:
    names = {
        name
        for file in files
        if file.language
        for name in language(file.language).mentions(file.text) - {file.name.stem}
    }
    return {file for file in files if file.name.stem in names}
