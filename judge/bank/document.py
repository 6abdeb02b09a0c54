"""A YAML file read so that every complaint can name its line."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NoReturn

import yaml
from yaml.constructor import SafeConstructor

from judge.errors import UsageError
from judge.i18n import LANGUAGES, Text, _
from judge.text import decode
from judge.values import Type, clip, conform, fits_array, is_tree

MAX_BYTES = 8 << 20
MAX_DEPTH = 32
MAX_NODES = 2_000_000
_CHARACTERS_A_NODE = 16
_SPECIAL = {
    sign + dot + word: float(sign + word)
    for sign in ("", "+", "-")
    for dot in ("", ".")
    for word in ("inf", "nan")
}
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Node:
    """A part of a YAML file. Each way of reading it refuses, with the line, what does not fit."""

    def __init__(self, file: Path, node: yaml.Node) -> None:
        self.file = file
        self.tree = node
        self.place = f"{file}:{node.start_mark.line + 1}"

    def fail(self, message: str) -> NoReturn:
        raise UsageError(f"{self.place}: {message}")

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.tree, yaml.ScalarNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.tree, yaml.SequenceNode)

    @property
    def is_null(self) -> bool:
        """Whether it is `null`, `~`, `None` or nothing, without quotes."""
        tree = self.tree
        plain = isinstance(tree, yaml.ScalarNode) and not tree.style
        return plain and tree.value.lower() in ("", "~", "null", "none")

    def entries(self) -> dict[str, tuple["Node", "Node"]]:
        """Each key's text, with the key's node and the value's."""
        if self.tree.value == "":
            return {}
        if not isinstance(self.tree, yaml.MappingNode):
            self.check_colon()
            self.check_quotes()
            self.fail(_("Write `key: value` entries here."))
        found: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for pair in self.tree.value:
            key, value = (Node(self.file, node) for node in pair)
            if pair[0].tag == "tag:yaml.org,2002:merge":
                merged = value.entries() | merged
            elif found.setdefault(key.string(), (key, value))[0] is not key:
                key.fail(_("`{key}` is given twice. Remove one.").format(key=key.string()))
        return merged | found

    def fields(
        self,
        required: Collection[str],
        optional: Collection[str] = (),
        homes: Callable[[], Mapping[str, str]] = dict,
    ) -> "Fields":
        """A mapping with fixed keys. `homes` says under which of them a stray key belongs."""
        entries = self.entries()
        for name, (key, _value) in entries.items():
            if name not in required and name not in optional:
                key.check_colon()
                key.check_quotes()
                message = _("Unknown key `{key}`.").format(key=clip(name, 60))
                known = dict.fromkeys([*required, *optional])
                key.fail(f"{message} {_right_key(name, known, homes())}")
        for name in required:
            if name not in entries:
                self.fail(_("`{key}` is missing. Add it here.").format(key=name))
        return {name: value for name, (_key, value) in entries.items()}

    def items(self) -> list["Node"]:
        if not isinstance(self.tree, yaml.SequenceNode):
            self.fail(_("Write a list here, in [brackets] or with a dash before each item."))
        return [Node(self.file, node) for node in self.tree.value]

    def one_or_more(self) -> list["Node"]:
        """A list of words, whose brackets may be left out around a single one."""
        return ([self] if self.string() else []) if self.is_scalar else self.items()

    def pair(self) -> list["Node"]:
        if len(items := self.items()) != 2:
            self.fail(_("Write a pair here, such as [1, 2]."))
        return items

    def exactly(self, count: int) -> list["Node"]:
        if len(items := self.pair() if count == 2 else self.items()) != count:
            self.fail(_("Write a list of {count} here, one for each part.").format(count=count))
        return items

    def choice(self, choices: Collection[str], any_case: bool = False) -> str:
        word = self.string().lower() if any_case else self.string()
        if word not in choices:
            self.fail(choose_from(word, choices))
        return word

    def check_colon(self) -> None:
        """Refuse an entry typed as `key:value`. Call it on text that is wrong where it stands."""
        if self.is_scalar and re.match(r"\w+:\S", self.string()):
            self.fail(_("Put a space after the colon in `{found}`.").format(found=self._found()))

    def check_quotes(self) -> None:
        """Refuse the quotes and spaces of a word processor or a web page, likewise."""
        from judge.bank.yaml_errors import foreign_marks

        if self.is_scalar and (slip := foreign_marks(self.string())):
            self.fail(slip)

    def string(self) -> str:
        """A scalar as it was typed, so that `no` and `007` stay text."""
        if not isinstance(self.tree, yaml.ScalarNode):
            self.fail(_("Write text here, in quotes if it has brackets or a colon."))
        return str(self.tree.value)

    def text(self) -> Text:
        if isinstance(self.tree, yaml.MappingNode) and self.tree.value:
            return {code: node.string() for code, node in self.fields((), LANGUAGES).items()}
        return {"en": self.string()}

    def flag(self) -> bool:
        value = SafeConstructor.bool_values.get(self.string().lower())
        if value is None:
            self.fail(_("Write true or false here, not `{found}`.").format(found=self._found()))
        return value

    def whole(self, least: float = -math.inf, most: float = math.inf) -> int:
        try:
            return int(self._within(int(self.string()), least, most))
        except ValueError:
            self.fail(_("Write a whole number here, not `{found}`.").format(found=self._found()))

    def number(self, least: float = -math.inf, most: float = math.inf) -> float:
        try:
            return self._within(float(self.string()), least, most)
        except ValueError:
            self.fail(
                _("Write a number such as 1.5 here, not `{found}`.").format(found=self._found())
            )

    def value(self, wanted: Type) -> Any:
        """Plain data of a declared type, which alone decides what a scalar means."""
        scalars: dict[str, Callable[[], Any]] = {
            "bool": self.flag,
            "int": self.whole,
            "float": self.number,
            "str": self.string,
        }
        if wanted.may_be_none and self.is_null:
            return conform(None, wanted)
        if wanted.name == "none":
            self.fail(_("Write null here, or leave it out."))
        if wanted.name == "optional":
            return self.value(wanted.of[0])
        if wanted.name == "float" and self.string().lower() in _SPECIAL:
            return _SPECIAL[self.string().lower()]
        if wanted.name in scalars:
            return scalars[wanted.name]()
        if wanted.name == "dict":
            keys, values = wanted.of
            return {key.value(keys): item.value(values) for key, item in self._pairs(keys)}
        if wanted.name == "record":
            given = self.fields(wanted.fields)
            fields = zip(wanted.fields, wanted.of, strict=True)
            return {name: given[name].value(kind) for name, kind in fields}
        if wanted.name == "tuple":
            return tuple(map(Node.value, self.exactly(len(wanted.of)), wanted.of))
        gaps = wanted.name == "tree"
        items = [None if gaps and n.is_null else n.value(wanted.of[0]) for n in self.items()]
        if wanted.array and not fits_array(items, wanted):
            self.fail(_("An array needs rows of one length, and whole numbers of 64 bits at most."))
        if gaps and not is_tree(items):
            self.fail(
                _(
                    "A value here has no parent. Write a tree level by level, with null for a "
                    "missing child and nothing below a null: [1, null, 2, 3]."
                )
            )
        if wanted.name == "set" and len({*items}) < len(items):
            self.fail(_("A set has each item once. Remove the repeated one."))
        return items if wanted.name == "list" else conform(items, wanted)

    def _pairs(self, keys: Type) -> list[tuple["Node", "Node"]]:
        """A dict's entries. A key that is a tuple is written as a list: `{[0, 1]: wall}`."""
        if keys.name != "tuple" or not isinstance(self.tree, yaml.MappingNode):
            return [*self.entries().values()]
        pairs: dict[Any, tuple[Node, Node]] = {}
        for pair in self.tree.value:
            key, item = (Node(self.file, node) for node in pair)
            if pairs.setdefault(written := key.value(keys), (key, item))[0] is not key:
                key.fail(_("`{key}` is given twice. Remove one.").format(key=[*written]))
        return [*pairs.values()]

    def _within(self, value: float, least: float, most: float) -> float:
        if not least <= value <= most:
            self.fail(_("Write a number from {least} to {most}.").format(least=least, most=most))
        return value

    def _found(self) -> str:
        return clip(self.string(), 40)


Fields = dict[str, Node]


def choose_from(wrong: str, choices: Collection[str], listed: Collection[str] | None = None) -> str:
    """Suggest the nearest choice, or else list them: only `listed`, if there are too many."""
    from difflib import get_close_matches

    if close := get_close_matches(wrong.lower(), choices, 1):
        return _("Did you mean `{name}`?").format(name=close[0])
    return _("Use one of: {names}.").format(names=", ".join(listed or choices) or "-")


def _right_key(wrong: str, choices: Collection[str], homes: Mapping[str, str]) -> str:
    if wrong in homes:
        return _("It belongs under `{key}`. Indent it there.").format(key=homes[wrong])
    return choose_from(wrong, choices)


def read_document(file: Path) -> Node:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise UsageError(
                _("{file}: larger than {limit} MB. Make large inputs with a generator.").format(
                    file=file, limit=MAX_BYTES >> 20
                )
            )
        if (text := decode(file.read_bytes())) is None:
            raise UsageError(f"{file}:1: " + _("Save this file as UTF-8 text."))
        data = text.encode()
        _check_extent(file, data)
        root = yaml.compose(data, _Loader)
    except yaml.MarkedYAMLError as error:
        from judge.bank.yaml_errors import explain_syntax

        line, message = explain_syntax(text or "", error)
        raise UsageError(f"{file}:{line}: {message}") from error
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise UsageError(f"{file}:{line}: " + _("Save this file as UTF-8 text.")) from error
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    if root is None:
        raise UsageError(f"{file}:1: " + _("This file is empty. Fill it in or remove it."))
    return Node(file, root)


def _check_extent(file: Path, data: bytes) -> None:
    """Refuse deep nesting, and aliases that multiply, before any tree is built."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    count = 0
    for event in yaml.parse(data, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            sizes[event.anchor] = MAX_NODES  # An alias to it from inside would never end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // _CHARACTERS_A_NODE
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if count > MAX_NODES or len(opened) > MAX_DEPTH:
            message = _(
                "More than {nodes} values or {depth} levels. Make large inputs with a generator."
            ).format(nodes=MAX_NODES, depth=MAX_DEPTH)
            raise UsageError(f"{file}:{_line(event.start_mark)}: {message}")


def _line(mark: Any) -> int:
    return int(mark.line) + 1 if mark else 1
