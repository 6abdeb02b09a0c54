"""A bank's `hand_in` and `provides`: the parts that students write, and the code around them."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from judge.bank.document import Node
from judge.bank.files import matching_files, path_inside
from judge.bank.keys import WORDS, Key, Values
from judge.bank.model import Lab
from judge.i18n import _
from judge.languages.registry import LANGUAGES, is_notebook, language_of

MAX_FILES = 50
MAX_MB = 1
_HOOKS = ("checker.py", "generators.py", "picture.py", "smaller.py")
KEYS = (
    Key(
        "hand_in",
        WORDS,
        "The names of the files that students write, such as `student.h`. A student needs all "
        "those of one language.",
    ),
    Key(
        "provides",
        WORDS,
        "Files of code in `reference/<lab>/` that are built with every answer, in place of a "
        f"student's own copies: {MAX_FILES} files of {MAX_MB} MB at most. Students may read them.",
    ),
)


def written_in(language: str, names: Sequence[str]) -> list[str]:
    """Those of these files that code in this language can use."""
    suffixes = (*LANGUAGES[language].suffixes, *LANGUAGES[language].header_suffixes)
    return [name for name in names if name.lower().endswith(suffixes)]


def with_supplied_code(lab: Lab, bank: Values) -> Lab:
    """The lab with its parts and provided files, and only the languages that they allow."""
    if "hand_in" not in bank and "provides" not in bank:
        return lab
    parts = _read_parts(bank["hand_in"]) if "hand_in" in bank else ()
    provides = _read_provided(bank["provides"], lab.folder, parts) if "provides" in bank else ()
    node, names = (bank["hand_in"], parts) if parts else (bank["provides"], provides)
    possible = [each for each in (*lab.languages, *lab.unoffered) if written_in(each, names)]
    if "languages" in bank:
        possible = possible if parts else [*lab.languages]
        for language in (each for each in lab.languages if each not in possible):
            message = _("No file here is in {language}. Add one, or take it out of `languages`.")
            node.fail(message.format(language=LANGUAGES[language].title))
    else:
        # A header may suit several languages, so the other files decide where they can.
        named = {*map(language_of, (*parts, *provides))} & {*possible}
        placed = {name for each in named if each for name in written_in(each, names)}
        named |= {language_of(name, headers=True) for name in names if name not in placed}
        possible = [language for language in possible if language in named]
    if not possible:
        message = _("This lab can be answered only in {languages}. Name a file in that language.")
        node.fail(message.format(languages=", ".join(LANGUAGES[n].title for n in lab.languages)))
    return replace(lab, hand_in=parts, provides=provides, languages=tuple(possible), unoffered=())


def _read_parts(node: Node) -> tuple[str, ...]:
    parts: dict[str, str] = {}
    for item in _at_least_one(node):
        name = path_inside(item)
        if "/" in name or not _is_code(name):
            item.fail(_("Write the name of a file of code, without a folder, such as student.h."))
        parts.setdefault(name.lower(), name)
    return tuple(parts.values())


def _read_provided(node: Node, folder: Path, parts: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for item in _at_least_one(node):
        for file in matching_files(item, folder):
            name = file.relative_to(folder).as_posix()
            if cure := _why_not_provided(file, name, parts):
                item.fail(cure.format(file=name, limit=MAX_MB))
            names[name] = None
        if len(names) > MAX_FILES:
            item.fail(_("More than {limit} provided files. Use fewer.").format(limit=MAX_FILES))
    return tuple(names)


def _why_not_provided(file: Path, name: str, parts: Sequence[str]) -> str | None:
    top = PurePosixPath(name).parts[0].lower()
    if file.name.lower() in map(str.lower, parts):
        return _("Students write {file}, as `hand_in` says. Take it out of `provides`.")
    if top.startswith(("solution", "starter.")) or top in ("mistakes", *_HOOKS):
        return _("This would let students read {file}. Name only the files that they are given.")
    if not _is_code(name):
        return _("{file} is not code. Name it under `data`.")
    if file.stat().st_size > MAX_MB << 20:
        return _("{file} is larger than {limit} MB. Put what it holds in a file under `data`.")
    return None


def _at_least_one(node: Node) -> list[Node]:
    return node.one_or_more() or node.fail(_("Add at least one value."))


def _is_code(name: str) -> bool:
    return bool(language_of(name, headers=True)) and not is_notebook(name)
