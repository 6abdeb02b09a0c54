"""Read the keys of a bank that name files in `reference/<lab>/`."""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

from judge.bank.document import Node
from judge.i18n import _
from judge.suffixes import HEADER_SUFFIXES, language_of

MAX_FILES = 200
MAX_BYTES = 64 << 20
CLUTTER = ("__pycache__", "Thumbs.db", "desktop.ini")


def read_data_files(node: Node, folder: Path) -> tuple[Path, ...]:
    files: dict[Path, int] = {}
    for item in node.one_or_more():
        for file in _matches(item, folder):
            name = file.relative_to(folder)
            is_code = language_of(file.name) or file.suffix in HEADER_SUFFIXES
            if is_code or name.parts[0] == "mistakes":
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


def _matches(node: Node, folder: Path) -> list[Path]:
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
