"""Turn the keys of a language's YAML file into its description."""

from pathlib import Path
from typing import Any

import msgspec
import yaml

from judge.languages.description import Commands, Description, Syntax, Tool


def describe(name: str, keys: dict[str, Any]) -> Description:
    """The description that a file's keys give. `course.languages` checks those of a course."""
    return Description(
        title=keys.get("title", name),
        suffixes=tuple(keys["suffixes"]),
        spellings=tuple(keys.get("spellings", ())),
        tool=Tool(keys["tool"], keys["package"], {"linux": keys["package"]}),
        lexer=keys.get("lexer", name),
        syntax=msgspec.convert(keys, Syntax),
        commands=msgspec.convert(keys, Commands),
    )


_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
SHIPPED = {
    file.stem: describe(file.stem, yaml.load(file.read_bytes(), _LOADER))
    for file in sorted(Path(__file__).parent.glob("*.yaml"))
}
