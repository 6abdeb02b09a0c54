"""The terms in which a bank's keys are declared.

A key is declared once, beside the code that uses it. The reader, the JSON Schema for editors and
the reference page all follow from that declaration.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from msgspec import Struct

from judge.bank.document import Fields, Node
from judge.i18n import LANGUAGES

Schema = dict[str, Any]


class Form:
    """What may be written as a value: in the page's words, as JSON Schema, and how it is read.

    Without `read` a value stays a `Node`, for code that needs other values to make sense of it.
    """

    def __init__(
        self,
        words: str,
        schema: Schema,
        read: Callable[[Node], Any] = lambda node: node,
        parts: Iterable["Form"] = (),
    ) -> None:
        self.words, self.schema, self.read, self.parts = words, schema, read, tuple(parts)

    def read_by(self, read: Callable[[Node], Any]) -> "Form":
        return Form(self.words, self.schema, read, [self])

    def sections(self) -> Iterator["Section"]:
        """Every section within it, outer ones first."""
        for part in self.parts:
            yield from part.sections()


class Key(Struct, frozen=True):
    name: str
    form: Form
    meaning: str
    """Its sentence on the reference page, and in an editor."""
    default: Any = None
    required: bool = False


class Section(Form):
    """A mapping with fixed keys, which has a table on the reference page.

    `constraints` is further JSON Schema for the mapping as a whole.
    """

    def __init__(self, title: str, intro: str, *keys: Key, **constraints: Any) -> None:
        self.title, self.intro, self.constraints = title, intro, constraints
        self.keys = {key.name: key for key in keys}
        self.required = [key.name for key in keys if key.required]
        link = section_link(title)
        super().__init__(
            link.words, link.schema, self.values, [key.form for key in self.keys.values()]
        )

    def sections(self) -> Iterator["Section"]:
        yield self
        yield from super().sections()

    def values(
        self, node: Node | None, only: Collection[str] | None = None, required: Collection[str] = ()
    ) -> "Values":
        """Refuse unknown and missing keys. `only` and `required` narrow what this place takes."""
        allowed = self.keys if only is None else only
        return Values(self, node.fields([*self.required, *required], allowed) if node else {})

    def definition(self) -> Schema:
        properties = {
            key.name: {"description": key.meaning, **key.form.schema}
            | ({} if key.default is None else {"default": key.default})
            for key in self.keys.values()
        }
        # YAML reads a key with nothing after it as null, and labjudge as an empty mapping.
        kind = {"type": "object", "required": self.required} if self.required else _MAPPING
        schema = {"title": self.title, "description": self.intro, **kind, **self.constraints}
        return schema | {"properties": properties, "additionalProperties": False}


class Values:
    """What a bank gives for a section. A value is read, and so checked, when it is asked for."""

    def __init__(self, section: Section, nodes: Fields) -> None:
        self._keys = section.keys
        self.nodes = nodes

    def __contains__(self, name: str) -> bool:
        return name in self.nodes

    def __getitem__(self, name: str) -> Any:
        """The value or its default. A section that is left out has all its own defaults."""
        key = self._keys[name]
        if name in self.nodes:
            return key.form.read(self.nodes[name])
        return key.form.values(None) if isinstance(key.form, Section) else key.default

    def given(self) -> dict[str, Any]:
        return {name: self[name] for name in self.nodes}


def json_schema(top: Section) -> Schema:
    inner = {_anchor(each.title): each.definition() for each in top.sections() if each is not top}
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | top.definition() | {"$defs": inner}


def section_link(title: str) -> Form:
    """A section by its title, as one that contains itself must be named before it exists."""
    anchor = _anchor(title)
    return Form(f"[{title.lower()}](#{anchor})", {"$ref": f"#/$defs/{anchor}"})


def _anchor(title: str) -> str:
    return title.lower().replace("'", "").replace(" ", "-")


def exactly_one(names: Iterable[str]) -> list[Schema]:
    """The value of JSON Schema's `oneOf`, for a section that needs just one of these keys."""
    return [{"required": [name]} for name in dict.fromkeys(names)]


def listed(names: Iterable[str], last: str = ", ") -> str:
    """For a key's sentence: `a`, `b` or `c`, where `last` is " or "."""
    *others, final = (f"`{name}`" for name in dict.fromkeys(names))
    return last.join([", ".join(others), final]) if others else final


def as_for_the_lab(keys: Iterable[Key]) -> Iterator[Key]:
    """The same keys for a part of the lab, where one that is left out keeps the lab's value."""
    return (Key(key.name, key.form, "As for the lab.") for key in keys)


def whole(least: int, most: int) -> Form:
    schema = {"type": "integer", "minimum": least, "maximum": most}
    return Form(f"whole number, {least} to {most}", schema, lambda node: node.whole(least, most))


def number(least: float, most: float) -> Form:
    schema = {"type": "number", "minimum": least, "maximum": most}
    return Form(f"number, {least:g} to {most:g}", schema, lambda node: node.number(least, most))


def choice(*words: str) -> Form:
    return Form(listed(words), {"enum": words}, lambda node: node.choice(words))


def list_of(item: Form) -> Form:
    schema = {"type": "array", "minItems": 1, "items": item.schema}
    return Form(f"list, each {item.words}", schema, parts=[item])


def names_with(value: Form, **constraints: Any) -> Form:
    """A mapping whose keys are the author's own names."""
    schema = {**_MAPPING, "additionalProperties": value.schema, **constraints}
    return Form(f"names, each with {value.words}", schema, parts=[value])


def either(*forms: Form) -> Form:
    words = ", or ".join(form.words for form in forms)
    return Form(words, {"anyOf": [form.schema for form in forms]}, parts=forms)


_MAPPING: Schema = {"type": ["object", "null"]}
_FLAG_WORDS = "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|true|false)$"

NAME = Form("text", {"type": "string"}, Node.string)
TEXT = Form("text", {"type": ["string", "number", "boolean", "null"]}, Node.string)
"""Any scalar, as it was typed."""
TRANSLATED = Form(
    f"text, or `{{{', '.join(f'{code}: …' for code in LANGUAGES)}}}`",
    {
        "type": [*TEXT.schema["type"], "object"],
        "properties": dict.fromkeys(LANGUAGES, TEXT.schema),
        "additionalProperties": False,
    },
    Node.text,
)
FLAG = Form("true or false", {"type": ["boolean", "string"], "pattern": _FLAG_WORDS}, Node.flag)
WORDS = Form(
    "a word, or a list of them", {"type": ["string", "array", "null"], "items": NAME.schema}
)
