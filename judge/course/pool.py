"""What a handout holds in place of a lab's code: inputs drawn ahead, and what came of them.

Each file is gzipped JSON lines, so that a check decodes only the lines that it uses.
"""

import json
import zlib
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec

from judge import codec
from judge.bank.model import Input, Lab
from judge.course.group_hints import GroupHint
from judge.course.manifest import damaged

INPUTS, MISTAKES, PICTURES = "pool.jsonl.gz", "mistakes.jsonl.gz", "pictures.jsonl.gz"
GROUP_HINTS = "groups.jsonl.gz"
SMALL = 1000
"""The most characters of an input on which wrong programs are examined."""
_GZIP = 16 + zlib.MAX_WBITS


class Pool:
    """Inputs are known by their number, and a lower number is a simpler input."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        first, *self._lines = _read(folder / INPUTS)
        header = json.loads(first)
        self.draws: list[list[list[int]]] = header["draws"]
        """For each entry of the bank, its draws. An entry of fixed inputs has one."""
        self.withheld_points: float | None = header["withheld_points"]
        """What the hidden cases are worth, if there are any."""
        self.derived: set[int] = {*header.get("derived", ())}
        """The inputs that were made from the types. A right program is never tried on them."""
        self._decoded: dict[int, tuple[Input, Any]] = {}
        self._numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def input(self, number: int) -> Input:
        if number not in self._decoded:
            function, args, answer, *rest = codec.decode(json.loads(self._lines[number]))
            given = Input.from_stored(function, args, *rest[:1])
            answer = (answer, *rest[1:])
            self._decoded[number], self._numbers[given.key] = (given, answer), number
        return self._decoded[number][0]

    @cached_property
    def small(self) -> dict[str, Input]:
        """By key."""
        inputs = map(self.input, range(len(self)))
        return {given.key: given for given in takewhile(lambda g: len(g.key) <= SMALL, inputs)}

    def number(self, given: Input) -> int:
        """Of an input that this pool has given out."""
        return self._numbers[given.key]

    def answer(self, given: Input) -> Any:
        """The right answer and, for an input with a setup, the right files and exit status."""
        return self._decoded[self.number(given)][1]

    @cached_property
    def mistakes(self) -> list[dict[str, Any]]:
        """Each one's `name`, its `label` and `hint` if it has any, and what it `does` by input."""
        return [json.loads(line) for line in _read(self._folder / MISTAKES)]

    @cached_property
    def group_hints(self) -> list[GroupHint]:
        file = self._folder / GROUP_HINTS
        lines = _read(file) if file.is_file() else []
        return [msgspec.json.decode(line, type=GroupHint) for line in lines]

    def pictures(self, given: Input, actual: Any) -> list[tuple[dict[str, str], dict[str, str]]]:
        """The caption and text, by language, drawn for this answer or else for none."""
        lines = _read(self._folder / PICTURES)
        for start in (b"[%d," % scene(given, answer) for answer in (actual, None)):
            if found := next((line for line in lines if line.startswith(start)), None):
                return [(caption, text) for caption, text in json.loads(found)[1]]
        return []


def pool_of(lab: Lab) -> Pool | None:
    """None unless the lab is part of a handout."""
    file = lab.folder / INPUTS
    return _open(lab.folder, file.stat().st_mtime_ns) if file.is_file() else None


def check_pool(lab: Lab) -> None:
    """Refuse a handout whose bank no longer asks for what was drawn."""
    pool = pool_of(lab)
    wanted = [len(entry.fixed) or len(entry.names) * entry.inputs_each for entry in lab.entries]
    if not pool or wanted != [len(draws[0]) for draws in pool.draws]:
        raise damaged(lab.folder / INPUTS)


def scene(given: Input, actual: Any) -> int:
    return digest((given.key, actual))


def digest(value: Any) -> int:
    """The same in every process, which `hash` is not."""
    return zlib.crc32(repr(value).encode())


def input_line(given: Input, answer: Any, *effects: Any) -> Any:
    function, args, *setup = given.stored()
    return codec.encode([function, args, answer, *setup, *(effects if setup else ())])


def packed(lines: Iterable[Any]) -> bytes:
    packer = zlib.compressobj(9, wbits=_GZIP)
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    return packer.compress(text.encode()) + packer.flush()


@lru_cache(maxsize=16)
def _open(folder: Path, _changed: int) -> Pool:
    return Pool(folder)


def _read(file: Path) -> list[bytes]:
    try:
        return zlib.decompress(file.read_bytes(), _GZIP).splitlines()
    except (OSError, zlib.error) as error:
        raise damaged(file) from error
