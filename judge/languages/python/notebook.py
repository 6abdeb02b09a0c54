"""A Jupyter or Colab notebook as one Python source that remembers its cells."""

import re

import msgspec
from msgspec import Struct

from judge.languages.model import Source, Unusable
from judge.notes import Note

_CELL_MAGIC = re.compile(r"\s*%%\w")
_WRAPS_PYTHON = re.compile(r"\s*%%(?:(?:time|timeit|capture|prun)\b|writefile\b.*\.py\b)")
_TIMED = re.compile(r"(\s*)%time\s+(.*)")
_NOT_PYTHON = re.compile(
    r"(\s*)(?:(?:\w+\s*=\s*)?(?:!(?!=)|%[A-Za-z])|\?|[\w.]+\?\??\s*$|(?:pip|conda) +install\b)"
)
_OTHER_GRADER = re.compile(
    r"(import otter|from client\.api\.notebook import \w+|(grader|ok) = (otter\.)?Notebook\(.*\)"
    r"|(_ = )?(grader\.(check|check_all|export)|ok\.(auth|grade|submit))\(.*\));?\s*"
)
"""The lines with which Otter and OK check a notebook from within."""
_NEEDS_NOTEBOOK = re.compile(
    r"^(from google\.colab import [\w, ]+"
    r"|(drive\.mount|get_ipython\(\)\.(system|run_line_magic))\(.*\))[ \t]*$",
    re.MULTILINE,
)
# Comments and strings are matched so that the brackets in them do not count.
_TOKEN = re.compile(r"""#|'''|\"\"\"|\\.|\\$|["'()\[\]{}]""")


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(Struct):
    cells: list[_Cell]


def read_notebook(name: str, text: str) -> Source:
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unusable(Note("damaged_notebook", {"file": name, "detail": str(error)})) from error
    lines: list[str] = []
    cells = []
    # Cells are numbered as a reader counts them from the top, text cells included.
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code":
            cells.append((number, len(lines) + 1))
            lines += _python_lines(re.split(r"\r\n?|\n", "".join(cell.source)))
    if any(re.match(r"import otter|from client\.api", line) for line in lines):
        lines = ["" if _OTHER_GRADER.fullmatch(line) else line for line in lines]
    return Source(name, "\n".join(lines), tuple(cells))


def read_exported(name: str, text: str) -> Source:
    """A notebook that was downloaded as a .py file, which keeps lines that Python cannot run."""
    return Source(name, "\n".join(_python_lines(_NEEDS_NOTEBOOK.sub("", text).split("\n"))))


def _python_lines(lines: list[str]) -> list[str]:
    """The same number of lines, with those that only IPython understands made harmless."""
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    # IPython lets a whole cell be indented.
    indent = lines[first].removesuffix(lines[first].lstrip())
    lines = [line.removeprefix(indent) for line in lines]
    if _CELL_MAGIC.match(lines[first]):
        if not _WRAPS_PYTHON.match(lines[first]):
            return [""] * len(lines)
        lines[first] = ""
    statement = _Statement()
    in_shell = False
    for index, line in enumerate(lines):
        if statement.complete and (timed := _TIMED.fullmatch(line)):
            lines[index] = timed[1] + timed[2]
        elif in_shell or (statement.complete and (found := _NOT_PYTHON.match(line))):
            lines[index] = f"{found[1]}pass" if found and not in_shell else ""
            in_shell = line.endswith("\\")
        statement.feed(lines[index])
    return lines


class _Statement:
    """Tracks whether a statement is complete, since a continued line may begin with % or !."""

    def __init__(self) -> None:
        self.complete = True
        self._depth = 0
        self._quote = ""

    def feed(self, line: str) -> None:
        position, continued = 0, False
        while found := _TOKEN.search(line, position):
            token, position = found[0], found.end()
            continued = token == "\\"
            if self._quote:
                if token.startswith(self._quote):
                    position, self._quote = found.start() + len(self._quote), ""
            elif token == "#":
                break
            elif token[0] in "'\"":
                self._quote = token
            elif token in "([{)]}":
                self._depth += 1 if token in "([{" else -1
        if len(self._quote) == 1 and not continued:
            self._quote = ""
        self.complete = self._depth <= 0 and not self._quote and not continued
