"""Write docs/bank-reference.md from the bank's JSON Schema: python -m scripts.bank_reference"""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.course.bank import SCHEMA

PAGE = Path(__file__).parents[1] / "docs" / "bank-reference.md"
_OPENING = """\
# Bank reference

Every key of a bank. [Writing a lab](banks.md) explains them with examples, and lists the types.
`python -m scripts.bank_reference` writes this page from
[`bank.schema.json`](../judge/course/bank.schema.json).
"""
_NOUNS = {"string": "text", "integer": "whole number", "number": "number", "array": "list"}

Schema = dict[str, Any]


def page() -> str:
    root: Schema = json.loads(SCHEMA.read_text(encoding="utf-8"))
    sections = [each for each in (root, *root["$defs"].values()) if "properties" in each]
    return _OPENING + "".join(f"{line}\n" for each in sections for line in _section(each, root))


def _section(schema: Schema, root: Schema) -> Iterator[str]:
    yield from ("", f"## {schema['title']}", "", textwrap.fill(schema["description"], 100), "")
    yield from ("| Key | Value | Default | Meaning |", "|---|---|---|---|")
    for key, field in schema["properties"].items():
        default = "required" if key in schema.get("required", ()) else ""
        if "default" in field:
            default = "`" + json.dumps(field["default"]).strip('"') + "`"
        yield f"| `{key}` | {_value(field, root)} | {default} | {field['description']} |"


def _value(schema: Schema, root: Schema) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        target = root["$defs"]["random" if name == "value" else name]
        title: str = target["title"]
        anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        return f"[{title.lower()}](#{anchor})" if "properties" in target else title
    if "anyOf" in schema:
        return ", or ".join(_value(each, root) for each in schema["anyOf"])
    if "const" in schema or "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema.get("enum") or [schema["const"]])
    if "additionalProperties" in schema:
        return f"names, each with {_value(schema['additionalProperties'], root)}"
    if "items" in schema:
        return f"list, each {_value(schema['items'], root)}"
    if "minimum" in schema:
        return f"{_NOUNS[schema['type']]}, {schema['minimum']:g} to {schema['maximum']:g}"
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else [kind for kind in kinds if kind != "number"]
    return " or ".join(_NOUNS[kind] for kind in kinds) or "the declared type"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
