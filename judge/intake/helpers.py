"""Find the other files that a student's main file uses."""

import re
import sys
from collections.abc import Sequence
from pathlib import PurePosixPath

from judge.bank.model import Lab
from judge.intake import limits
from judge.intake.files import COPY_MARK, UPLOAD_MARK, File
from judge.intake.supplied import name_among, other_parts
from judge.languages.base import language
from judge.languages.model import Source
from judge.languages.registry import BUILT_IN, LANGUAGES, is_header, is_notebook

MAX_HELPERS = 200


def find_helpers(main: File, others: Sequence[File]) -> dict[File, str]:
    """The files that `main` uses, directly or not, each with the name to give it beside `main`."""
    assert main.language is not None
    waiting = _by_name(main, others) if [*others] != [main] else {}
    helpers: dict[File, str] = {}
    users = [main]
    room = limits.MAX_TOTAL_MB << 20
    for user in users:
        if not waiting:
            break
        names = language(main.language).mentions(user.text)
        quoted = set(re.split(r"""["'/\\}]""", user.text))
        for name, file in list(waiting.items()):
            if len(helpers) < MAX_HELPERS and _is_used(file, name, main, names, quoted):
                del waiting[name]
                if file.item.size <= room and isinstance(file.content, Source):
                    room -= file.item.size
                    helpers[file] = str(name)
                    users.append(file)
    return helpers


def helpers_for(lab: Lab, main: File, others: Sequence[File]) -> dict[File, str]:
    """As `find_helpers`, with the lab's other parts and without copies of what it provides."""
    if not (lab.hand_in or lab.provides):
        return find_helpers(main, others)
    parts = other_parts(main, others, lab)
    own = [file for file in others if not name_among(file, (*lab.provides, *lab.hand_in))]
    helpers: dict[File, str] = {}
    for user in (*parts, main):
        user.language = main.language
        helpers |= find_helpers(user, own)
    return {file: name for file, name in (helpers | parts).items() if file is not main}


def without_other_programs(main: File, files: Sequence[File]) -> list[File]:
    """A course's files, less those that would be linked to `main` by their names alone.

    Including `<queue>` does not ask for the known mistake `queue.cpp`, nor does including
    `solution.h` ask for the solution.
    """
    if not (main.language and LANGUAGES[main.language].header_suffixes):
        return [file for file in files if file.language == main.language]
    headers = {file.name.stem for file in files if is_header(file.name.name)}
    included = " ".join(f.text for f in (main, *files) if f is main or is_header(f.name.name))
    return [
        file
        for file in files
        if is_header(file.name.name)
        or re.search(rf'''["/]{re.escape(file.name.name)}"''', included)
        or (file.name.stem in headers and not file.name.stem.lower().startswith("solution"))
    ]


def _by_name(main: File, others: Sequence[File]) -> dict[PurePosixPath, File]:
    """Each file's path from the nearest folder that holds `main` too. The nearer keeps a name."""
    named = {PurePosixPath(main.name.name): main}
    left = [file for file in others if file is not main and not is_notebook(file.name.name)]
    for folder in main.name.parents:
        inside = {f: f.name.relative_to(folder) for f in left if f.name.is_relative_to(folder)}
        left = [file for file in left if file not in inside]
        for file, name in inside.items():
            named.setdefault(name, file)
    for name in list(named):
        # `Board (1).java` stands in for a `Board.java` that is not there, and so does `Board-1`.
        stem = re.sub(f"(?:{COPY_MARK}|{UPLOAD_MARK})$", "", name.stem)
        if stem and stem not in sys.stdlib_module_names:
            named.setdefault(name.with_name(stem + name.suffix), named[name])
    return {name: file for name, file in named.items() if file is not main and _can_write(name)}


def _can_write(name: PurePosixPath) -> bool:
    """Whether a file system can hold this name, as a zip may hold longer ones."""
    return all(len(part.encode()) <= limits.MAX_NAME_BYTES for part in name.parts)


def _is_used(
    file: File, name: PurePosixPath, main: File, names: set[str], quoted: set[str]
) -> bool:
    is_code = file.language == main.language or is_header(name.name)
    if not file.name.is_relative_to(main.name.parent):
        # Other labs and old copies live out there, so its package must be named as well.
        return is_code and {file.name.parent.name, name.stem} <= names
    if is_code:
        return name.stem in names or (len(name.parts) > 1 and name.parts[0] in names)
    return file.language not in BUILT_IN and name.name in quoted
