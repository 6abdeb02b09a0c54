"""Decide which file answers which lab."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import cache

from judge.bank.model import Lab
from judge.intake.files import File
from judge.intake.students import is_called
from judge.intake.supplied import admit_headers, fit, may_answer, name_among, provided_copies
from judge.kinds import kinds_in
from judge.languages.base import language
from judge.languages.class_code import class_names
from judge.languages.failures import near_miss
from judge.languages.registry import BUILT_IN

_USUAL_STEMS = ("main", "solution", "program")
"""Students give these to any file, so they do not say that it is a lab's whose `file` is one."""


def match_labs(
    files: Sequence[File],
    labs: Sequence[Lab],
    alone: bool,
    assigned: Mapping[str, str] | None = None,
) -> dict[str, list[File]]:
    """For each lab that was handed in, the file to grade and then its rivals.

    First come the files that the instructor `assigned`. The others go by the name that a lab's
    `hand_in` asks for, then by the names that they define, then by a misspelling of those, then
    by their own name, and last, with `alone`, to the only lab selected. A file that is named for
    a lab, and can answer it, belongs to it. An earlier attempt's file is taken only for a lab
    that no later one answers, and a zip's only after the files that lie beside it.
    """
    admit_headers(files, labs)
    defined = {
        file: language(file.language).definitions(file.text) for file in files if file.language
    }
    for file in defined if any(lab.classes for lab in labs) else ():
        defined[file] = defined[file] | class_names(file.language or "", file.text)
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

    @cache
    def owners(file: File) -> set[str]:
        """The labs that it is named for, unless it lacks their functions."""
        return {
            lab.id
            for lab in _named_for(file, labs, required)
            if lab.takes(file.language) and may_answer(file, lab, files)
            if not (names := required[lab.id])
            or any(name in defined[file] or near_miss(name, defined[file]) for name in names)
        }

    def is_open_to(file: File, lab: Lab) -> bool:
        return file.name.stem == lab.file or lab.id in owners(file) or not owners(file)

    def defines(file: File, lab: Lab) -> bool:
        names = defined[file] & required[lab.id]
        if not names or is_open_to(file, lab):
            return bool(names)
        # A function that another lab's file never uses is no helper there, but a second answer.
        names = names.difference(*(required[each] for each in owners(file)))
        return any(len(re.findall(rf"\b{re.escape(name)}\b", file.text)) == 1 for name in names)

    def misspells(file: File, lab: Lab) -> bool:
        found = any(near_miss(name, defined[file]) for name in required[lab.id])
        return found and is_open_to(file, lab)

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

    def is_awaited(file: File) -> bool:
        """Whether a program that has answered another lab is yet to be given to its own."""
        return any(not required[lab] and lab not in placed for lab in owners(file))

    # A stray script in a language that the lab does not offer never takes an answer's place.
    unoffered = (is_named_unoffered, is_only_unoffered)
    ages = sorted({file.location.age for file in defined})
    old_helpers = _used_by_others([*defined]) if len(ages) > 1 else set()
    rules = (is_part, defines, misspells, _is_named, is_only_program, is_named_unoffered)
    steps = [(age, rule) for age in ages for rule in rules]
    placed: dict[str, list[File]] = {}
    for lab in labs:
        typed = (assigned or {}).get(lab.id)
        if found := [file for file in defined if typed and is_called(str(file.name), typed)]:
            placed[lab.id] = [min(found, key=lambda f: (f.location.age, len(f.name.parts)))]
    free = [file for file in defined if [file] not in placed.values()]
    for age, rule in (*steps, *((a, r) for r in (is_only_lab, is_only_unoffered) for a in ages)):
        for lab in labs:
            if lab.id in placed:
                continue
            own = (f for f in free if f.location.age == age and may_answer(f, lab, files))
            own = (file for file in own if is_offered(file, lab) != (rule in unoffered))
            if found := [file for file in own if rule(file, lab)]:
                by_use = rule not in rules[:3] or (rule is defines and lab.classes)
                helpers = _used_by_others(found) if by_use else set()
                placed[lab.id] = sorted(found, key=lambda f: (f in helpers, rank(f, lab)))
        taken = {file for found in placed.values() for file in found}
        for lab in (each for each in labs if each.id in placed):
            taken |= provided_copies(placed[lab.id][0], free, lab).keys()
        free = [file for file in free if file not in taken or is_awaited(file)]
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


def _named_for(file: File, labs: Sequence[Lab], required: Mapping[str, Set[str]]) -> list[Lab]:
    """The labs that its name is, or else holds, or else that its folders' names hold."""
    stem = file.name.stem.lower()
    if stem in _USUAL_STEMS:
        named = []
    else:
        exact = (e for e in labs if stem in map(str.lower, (e.id, e.file, *required[e.id])))
        named = [*exact] or [lab for lab in labs if names_lab(stem, lab)]
    if named or not file.name.parent.name:
        return named
    return [lab for lab in labs if names_lab(str(file.name.parent), lab)]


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
