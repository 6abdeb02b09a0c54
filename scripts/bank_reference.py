"""Write docs/bank-reference.md from the bank's declared keys: python -m scripts.bank_reference"""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from judge.bank.keys import Section
from judge.course.bank import BANK
from judge.course.languages import DESCRIPTION

PAGE = Path(__file__).parents[1] / "docs" / "bank-reference.md"
_OPENING = """\
# Bank reference

Every key of a bank. [Writing a lab](banks.md) explains them with examples, and lists the types.
`python -m scripts.bank_reference` writes this page from the declarations by which labjudge reads a
bank, which start in [`judge/course/bank.py`](../judge/course/bank.py).
"""


def page() -> str:
    sections = dict.fromkeys((*BANK.sections(), DESCRIPTION))
    return _OPENING + "".join(f"{line}\n" for section in sections for line in _table(section))


def _table(section: Section) -> Iterator[str]:
    yield from ("", f"## {section.title}", "", textwrap.fill(section.intro, 100), "")
    yield from ("| Key | Value | Default | Meaning |", "|---|---|---|---|")
    for key in section.keys.values():
        default = "required" if key.required else ""
        if key.default is not None:
            default = "`" + json.dumps(key.default).strip('"') + "`"
        yield f"| `{key.name}` | {key.form.words} | {default} | {key.meaning} |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
