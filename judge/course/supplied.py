"""Join a student's parts and a lab's provided files into one program, in any language."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from judge.bank.model import Lab
from judge.bank.supplied import written_in
from judge.kinds import kinds_in, runs_main
from judge.kinds.doctests.seeding import with_seed
from judge.languages.base import language
from judge.languages.model import Code, Part, Provided, Source, Unusable
from judge.languages.registry import is_header
from judge.notes import Note
from judge.text import decode


def parts_of(lab: Lab, language_name: str) -> list[str]:
    """The files that a student who answers in this language hands in."""
    return written_in(language_name, lab.hand_in)


def provided_sources(lab: Lab, language_name: str) -> list[Provided]:
    names = written_in(language_name, lab.provides)
    return [Provided(name, decode((lab.folder / name).read_bytes()) or "") for name in names]


def part_for(file_name: str, parts: Sequence[str]) -> str:
    """The part that a file stands for, as `solution.h` and `empty.stack.h` do for `stack.h`."""
    name, suffix = f".{file_name.lower()}", PurePosixPath(file_name).suffix.lower()
    return max(
        parts,
        key=lambda part: (
            name.endswith(f".{part.lower()}"),
            part.lower().endswith(suffix),
            is_header(part) == is_header(file_name),
        ),
    )


def with_provided(code: Code, lab: Lab) -> Code:
    """The whole program. Raises Unusable if a part is missing."""
    code = with_seed(code, lab)
    parts, provided = parts_of(lab, code.language), provided_sources(lab, code.language)
    if not (parts or provided):
        return code
    name = part_for(code.main.name, parts) if parts else code.main.name
    own: dict[str, Source] = {name: Part(name, code.main.text, code.main.cells)}
    for helper in code.helpers:
        if helper.name in parts:
            own.setdefault(helper.name, Part(helper.name, helper.text, helper.cells))
        elif not any(_would_hide(helper.name, each.name) for each in provided):
            own.setdefault(helper.name, helper)
    if missing := [part for part in parts if part not in own]:
        raise Unusable(Note("part_missing", {"files": ", ".join(missing)}))
    if any(each.name.lower() == name.lower() for each in provided):
        raise Unusable(Note("provided_file", {"file": name}))
    main = starting_file(lab, code.language) or own[name]
    return Code(code.language, main, tuple(s for s in (*own.values(), *provided) if s != main))


def starting_file(lab: Lab, language_name: str) -> Provided | None:
    """The provided file in which the program starts, if it does not start in the student's.

    Only the lab decides this, so nothing that a student writes can get round that file.
    """
    reader = language(language_name)
    parts = parts_of(lab, language_name)
    stems = {PurePosixPath(part).stem for part in parts}
    provided = sorted(provided_sources(lab, language_name), key=lambda each: is_header(each.name))
    users = [each for each in provided if stems & reader.mentions(each.text)]
    if not runs_main(lab):
        if parts and all(map(is_header, parts)):
            return next(iter(users), None)
        required = {name for kind in kinds_in(lab) for name in kind.required_names(lab)}
        return next((each for each in users if required & reader.definitions(each.text)), None)
    if any(map(_is_main, parts)):
        return None
    found = [each for each in provided if _is_main(each.name)]
    found += [each for each in provided if parts and "main" in reader.definitions(each.text)]
    return next((each for each in (*found, *users) if not is_header(each.name)), None)


def _is_main(name: str) -> bool:
    return PurePosixPath(name).stem.lower() == "main" and not is_header(name)


def _would_hide(own: str, provided: str) -> bool:
    """Whether a student's file could be found in its place: by its name, or as a package."""
    mine, given = PurePosixPath(own.lower()), PurePosixPath(provided.lower())
    return mine.name == given.name or given.with_suffix("") in mine.parents
