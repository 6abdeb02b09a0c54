"""Find the files that a bank names: data, shared hooks and inputs."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from judge.bank.document import Node
from judge.i18n import _
from judge.languages.registry import BUILT_IN, LANGUAGES, language_of

MAX_FILES = 200
MAX_BYTES = 64 << 20
_ANSWER_SUFFIXES = (".ans", ".out", ".sol")
CLUTTER = ("__pycache__", "Thumbs.db", "desktop.ini")


def read_data_files(node: Node, folder: Path) -> tuple[Path, ...]:
    """The files that `data` lets programs read. Code and known mistakes are refused."""
    files: dict[Path, int] = {}
    for item in node.one_or_more():
        for file in matching_files(item, folder):
            name = file.relative_to(folder)
            is_header = any(file.suffix in each.header_suffixes for each in LANGUAGES.values())
            # A script in a described language may be a lab's data, as for a word count.
            language, is_solution = language_of(file.name), file.name.lower().startswith("solution")
            is_code = language in BUILT_IN or (language and is_solution)
            if is_code or is_header or name.parts[0] == "mistakes":
                message = _("This would let students read {file}. Name only data files here.")
                item.fail(message.format(file=name.as_posix()))
            files[file] = file.stat().st_size
        if len(files) > MAX_FILES or sum(files.values()) > MAX_BYTES:
            message = _("More than {count} data files, or {limit} MB of them. Use less data.")
            item.fail(message.format(count=MAX_FILES, limit=MAX_BYTES >> 20))
    return tuple(files)


def path_inside(node: Node) -> str:
    path = PureWindowsPath(node.string())
    if path.anchor or ".." in path.parts or not path.parts or "\0" in str(path):
        node.fail(_("Write a path inside the lab's folder under reference/, without `..`."))
    return path.as_posix()


def matching_files(node: Node, folder: Path) -> list[Path]:
    """A file, the files of a folder, or those that fit a pattern."""
    name = path_inside(node)
    found: list[Path] = []
    with suppress(ValueError, OSError):  # From a pattern such as `**.txt`, or an endless name.
        tops = [folder / name] if (folder / name).exists() else folder.glob(name)
        found = [file for top in tops for file in (top, *top.rglob("*")) if file.is_file()]
    found = [file for file in found if not any(map(_is_clutter, file.relative_to(folder).parts))]
    if not found:
        message = _("{folder} has no file `{name}`. Put it there, or correct the name.")
        node.fail(message.format(folder=folder, name=name))
    return sorted(found, key=Path.as_posix)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def input_files(node: Node, folder: Path) -> list[Path]:
    """The inputs that a case's `files` matches, with 2.in before 10.in."""
    pattern = PurePosixPath(node.string().replace("\\", "/"))
    files = []
    if pattern.parts and not Path(pattern).anchor and ".." not in pattern.parts:
        with suppress(ValueError):  # From a pattern such as `**.in`.
            files = [*filter(_is_input, folder.glob(str(pattern)))]
    if not files:
        message = _("No file in {folder} matches. Write a pattern such as sum/*.in.")
        node.fail(message.format(folder=folder))
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def answer_file(given: Path, node: Node) -> Path | None:
    """The file beside an input that holds its answer."""
    found = [each for end in _ANSWER_SUFFIXES if (each := given.with_suffix(end)).is_file()]
    if found[1:] and len({tuple(each.read_bytes().split()) for each in found}) > 1:
        message = _("{file} and {other} give different answers. Remove the wrong one.")
        node.fail(message.format(file=found[0], other=found[1].name))
    return found[0] if found else None


def _is_input(file: Path) -> bool:
    """`sum/*` matches the answers too, and `*.in` the `._1.in` that macOS leaves."""
    return file.is_file() and file.suffix not in _ANSWER_SUFFIXES and not file.name.startswith(".")
