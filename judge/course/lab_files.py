"""A lab's other files: its solutions, its known mistakes and its words."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from judge import i18n, kinds
from judge.bank.document import read_document
from judge.bank.files import CLUTTER
from judge.bank.model import Lab
from judge.bank.supplied import written_in
from judge.course.group_hints import read_group_hints
from judge.course.supplied import part_for, parts_of
from judge.errors import UsageError
from judge.i18n import Text, _, pick
from judge.languages.base import language
from judge.languages.registry import BUILT_IN, is_header, language_of
from judge.text import decode


class Hint(Struct, frozen=True):
    label: Text
    hint: Text


def check_lab_files(lab: Lab) -> None:
    """Refuse a lab with broken messages, or with a case whose answer nothing gives."""
    read_messages(lab)
    read_group_hints(lab.folder)
    suffix = Path(lab.hand_in[0]).suffix if lab.hand_in else ".py"
    if (named := lab.interactor) and not (
        language_of(named.name) and (lab.folder / named.name).is_file()
    ):
        message = _("There is no program {file}. Add it, or correct the name.")
        raise UsageError(f"{named.place}: {message.format(file=lab.folder / named.name)}")
    for entry in lab.entries if not (solution_files(lab) or lab.interactor) else ():
        places = [fixed.place for fixed in entry.fixed if not fixed.stands_alone]
        source = entry.generator or entry.recipe
        for place in [source.place] if source else places:
            message = _("Nothing gives this case's answer. Add {file}, or write the answer here.")
            raise UsageError(f"{place}: {message.format(file=lab.folder / f'solution{suffix}')}")


def solution_files(lab: Lab) -> list[Path]:
    """The lab's solutions. The first gives the expected answers, and is `solution.py` if it can."""
    files = _programs(lab, "[Ss]olution*")
    for name in lab.languages if lab.hand_in else ():
        if not written_in(name, [file.name for file in files]):
            files += filter(None, (solution_part(lab, p) for p in parts_of(lab, name)[:1]))
    return sorted(
        files, key=lambda f: (f.name != "solution.py", language_of(f.name) in lab.unoffered, f.name)
    )


def solution_part(lab: Lab, part: str) -> Path | None:
    """The instructor's own version of a file that students hand in."""
    parts = [each for each in lab.hand_in if is_header(each) == is_header(part)]
    named = [f for f in sorted(_programs(lab, "[Ss]olution.*")) if f.suffix == Path(part).suffix]
    files = [file for file in named if part_for(file.name, parts) == part]
    return next(
        filter(Path.is_file, (*files, lab.folder / "solution" / part, lab.folder / part)), None
    )


def mistake_files(lab: Lab) -> list[Path]:
    return sorted(_programs(lab, "mistakes/[!._]*"))


def _programs(lab: Lab, pattern: str) -> list[Path]:
    headers = any(map(is_header, lab.hand_in))
    written_in = {f: language_of(f.name, headers) for f in lab.folder.glob(pattern) if f.is_file()}
    return [file for file, name in written_in.items() if name in BUILT_IN or lab.takes(name)]


def mistake_name(file: Path) -> str:
    """The name of a mistake's hint, which `off_by_one.rows.py` shares with `off_by_one.py`."""
    return file.name.partition(".")[0]


def read_hints(lab: Lab) -> dict[str, Hint]:
    file = lab.folder / "mistakes" / "hints.yaml"
    hints = {}
    for name, (_key, node) in read_document(file).entries().items() if file.exists() else ():
        fields = node.fields(("hint",), ("label",))
        label = fields["label"].text() if "label" in fields else {"en": name}
        hints[name] = Hint(label, fields["hint"].text())
    return hints


def read_messages(lab: Lab) -> dict[str, Text]:
    file = lab.folder / "messages.yaml"
    entries = read_document(file).entries() if file.exists() else {}
    return {name: node.text() for name, (_key, node) in entries.items()}


def word(messages: dict[str, Text], key: str, values: dict[str, object]) -> str:
    """A lab's message with its values. A key that has no entry is the sentence itself."""
    template = pick(messages[key]) if key in messages else key
    return re.sub(r"\{(\w+)\}", lambda field: str(values.get(field[1], field[0])), template)


def read_statement(lab: Lab) -> str:
    """The statement in the reader's language, or else in any that was written."""
    for suffix in (f".{i18n.language()}", "", *(f".{code}" for code in i18n.LANGUAGES)):
        if (file := lab.folder / f"statement{suffix}.md").is_file():
            text = decode(file.read_bytes()) or ""
            if not _is_placeholder(text):
                return text
    return ""


def placeholder_statements(lab: Lab) -> list[Path]:
    """The statements that are still as `labjudge new` wrote them, which no student is shown."""
    files = sorted(lab.folder.glob("statement*.md"))
    return [file for file in files if _is_placeholder(decode(file.read_bytes()) or "")]


def _is_placeholder(text: str) -> bool:
    return not _placeholders().isdisjoint(
        (text.strip(), re.sub(r"`\w+\(", "`$function(", text).strip())
    )


@cache
def _placeholders() -> set[str]:
    files = (file for each in kinds.templates().values() for file in each.glob("statement*"))
    return {file.read_text("utf-8").strip() for file in files}


def pip_requirements(labs: Iterable[Lab]) -> list[str]:
    """What must be installed for these labs' `packages`."""
    needs = ((name, lab.needed_packages) for lab in labs for name in lab.languages)
    return sorted({each for name, own in needs for each in language(name).pip_requirements(own)})


def files_below(top: Path) -> Iterator[Path]:
    """Every file, in one order everywhere, through links, without what editors leave behind."""
    for folder, folders, names in os.walk(top, followlinks=True):
        here = Path(os.path.realpath(folder))
        folders[:] = [n for n in _kept(folders) if not here.is_relative_to((here / n).resolve())]
        yield from filter(Path.is_file, (Path(folder, name) for name in _kept(names)))


def _kept(names: Iterable[str]) -> list[str]:
    return sorted(n for n in names if n[0] != "." and n[-1] != "~" and n not in CLUTTER)
