"""Seed the random numbers before each cell of a notebook, as Otter does."""

import re

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.kinds.doctests.bank import Subject
from judge.languages.model import Code, Source

_CELL_MARK = re.compile(r"(?m)^# ?%%.*$")


def with_seed(code: Code, lab: Lab) -> Code:
    for each in lab.functions.values():
        if isinstance(each, Subject) and each.seed is not None:
            return replace(code, main=_seeded(code.main, each.seed))
    return code


def _seeded(source: Source, seed: int) -> Source:
    """Each line keeps its number, in its file or its cell. In a script, `# %%` begins a cell."""
    line = f"import random as _random; _random.seed({seed})"
    if re.search(r"\b(numpy|pandas)\b", source.text):
        line += f"; import numpy.random as _random; _random.seed({seed})"
    if not source.cells:
        return replace(source, text=_CELL_MARK.sub(line, source.text))
    lines = source.text.split("\n")
    cells: list[tuple[int, int]] = []
    for before, (number, start) in enumerate(source.cells):
        lines.insert(start + before - 1, line)
        cells += [(number, start + before), (number, start + before + 1)]
    return replace(source, text="\n".join(lines), cells=tuple(cells))
