"""Turn the keys of a language's YAML file into its description."""

import re
from pathlib import Path
from typing import Any

import msgspec
import yaml

from judge.languages.description import (
    OPEN_BRACE,
    SLASH_COMMENT,
    Commands,
    Description,
    Syntax,
    Tool,
)


def describe(name: str, keys: dict[str, Any]) -> Description:
    """The description that a file's keys give. `course.languages` checks those of a course."""
    mark = keys.get("comment", "")
    return Description(
        title=keys.get("title", name),
        suffixes=tuple(keys["suffixes"]),
        spellings=tuple(keys.get("spellings", ())),
        tool=Tool(keys["tool"], keys["package"], {"linux": keys["package"]}),
        lexer=keys.get("lexer", name),
        syntax=Syntax(
            comment=SLASH_COMMENT if mark == "//" else f"{_literal(mark)}.*" if mark else "(?!)",
            quotes=tuple(keys.get("quotes", ('"', "'"))),
            marker="(?!)",
            keywords=keys.get("keywords", ""),
            known_names=keys.get("known_names", ""),
            opens_block=OPEN_BRACE,
        ),
        commands=msgspec.convert(keys, Commands),
    )


def _literal(text: str) -> str:
    """A pattern for this text. JavaScript refuses some of the escapes that Python writes."""
    return re.sub(r"[$()*+./?[\\\]^{|}]", r"\\\g<0>", text)


_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
SHIPPED = {
    file.stem: describe(file.stem, yaml.load(file.read_bytes(), _LOADER))
    for file in sorted(Path(__file__).parent.glob("*.yaml"))
}
