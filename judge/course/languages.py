"""The languages in which a lab may be answered, and a course's own, from `languages/`."""

import re
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from judge.bank import keys
from judge.bank.document import Node, choose_from, read_document
from judge.bank.keys import NAME, Form, Key, Section, listed
from judge.bank.model import Function, Lab, Rules
from judge.errors import UsageError
from judge.i18n import _
from judge.languages.described.description import SHIPPED, describe
from judge.languages.description import PLACEHOLDER, Description
from judge.languages.registry import BUILT_IN, RULE_LANGUAGES, add_languages

FOLDER = "languages"
_OURS = BUILT_IN | SHIPPED
_PLACEHOLDERS = (
    *("tool", "home", "main", "sources", "folder"),
    *("program", "cache", "memory_mb", "seed"),
)
_ERRORS = (
    *("index", "key", "zero_division", "null", "name", "type"),
    *("recursion", "memory", "input", "import", "forbidden"),
)


def _filled_in(node: Node, known: Collection[str] = _PLACEHOLDERS) -> str:
    if not node.is_scalar:
        node.fail(_('Put quotes around a word that starts with a brace, as in "{main}".'))
    for name in re.findall(PLACEHOLDER, text := node.string()):
        if name not in known:
            message = _("`{word}` means nothing here.").format(word=f"{{{name}}}")
            node.fail(f"{message} {choose_from(f'{{{name}}}', [f'{{{k}}}' for k in known])}")
        if name == "sources" and text != "{sources}":
            node.fail(_("`{sources}` stands for several files. Make it a word of its own."))
    return text


def _command(node: Node) -> list[str]:
    words = [*map(_filled_in, node.items())]
    if not words or words[0] not in ("{tool}", "{program}"):
        node.fail(_('Start the command with "{tool}", or in `run` with "{program}".'))
    return words


def _path(node: Node) -> str:
    path = _filled_in(node, ["home"])
    if not path.startswith(("/", "{home}")) or not PurePosixPath(path).name:
        node.fail(_("Write a whole path here, such as /usr/share/perl or {home}/lib."))
    return path


def _suffix(node: Node) -> str:
    if not re.fullmatch(r"\.[a-z0-9+]{1,12}", suffix := node.string().lower()):
        node.fail(_("Write a dot and then letters here, such as .rb."))
    return suffix


def _word(node: Node) -> str:
    """It goes into the set-up script of a Gradescope autograder."""
    if not re.fullmatch(r"(?a)\w[\w.+-]*", node.string()):
        node.fail(_("Write one name here, without a folder or spaces, such as ruby."))
    return node.string()


def _pattern(node: Node, most_groups: int = 100) -> str:
    try:
        if re.compile(node.string()).groups > most_groups:
            node.fail(_("Only one part may be in (brackets). Write the others as (?:this)."))
    except re.error as error:
        node.fail(_("This is no regular expression: {reason}. Correct it.").format(reason=error))
    return node.string()


def _lexer(node: Node) -> str:
    if node.string() not in _lexers():
        node.fail(choose_from(node.string(), _lexers(), ["text", "ruby", "kotlin", "…"]))
    return node.string()


def _lexers() -> list[str]:
    from pygments.lexers import get_all_lexers

    return [alias for _title, aliases, *_rest in get_all_lexers(False) for alias in aliases]


def _words(read: Callable[[Node], str]) -> Form:
    return keys.WORDS.read_by(lambda node: [*map(read, node.one_or_more())])


_COMMAND = keys.list_of(NAME).read_by(_command)
_PATTERN = Form("a regular expression", NAME.schema, _pattern)
DESCRIPTION = Section(
    "A language",
    "The top of `languages/<name>.yaml`.",
    Key("title", NAME, "Its name for people. Without it, the file's name."),
    Key("suffixes", _words(_suffix), "How its files' names end.", required=True),
    Key("spellings", _words(Node.string), "Other names for it in a bank's `languages`."),
    Key("tool", NAME.read_by(_word), "Its compiler or interpreter, on `PATH`.", required=True),
    Key("package", NAME.read_by(_word), "The apt package that has the tool.", required=True),
    Key(
        "home",
        _words(Node.string),
        "The tool with arguments that make it print its own folder. This runs outside the "
        "sandbox. Without it, the folder above the tool's.",
    ),
    Key("reads", _words(_path), "What it must read beside `/usr/lib`. `*` is a wildcard."),
    Key("build", _COMMAND, "Compiles or checks the code. It may start other programs."),
    Key("run", _COMMAND, "Runs it. This may start no other program.", required=True),
    Key(
        "environment",
        keys.names_with(NAME).read_by(
            lambda node: {
                _word(key): _filled_in(value, [p for p in _PLACEHOLDERS if p != "sources"])
                for key, value in node.entries().values()
            }
        ),
        "Variables for both commands.",
    ),
    Key("extra_seconds", keys.number(0, 60), "Added to the lab's CPU limit, for starting."),
    Key("extra_mb", keys.whole(0, 4096), "Added to the lab's memory limit, for the runtime."),
    Key(
        "imports",
        _PATTERN.read_by(lambda node: _pattern(node, most_groups=1)),
        "Finds the name, without its suffix, of another file that the code uses.",
    ),
    Key(
        "message",
        _PATTERN,
        "Finds an error's words in what the tool or the program says. Without it, the line that "
        "names the student's file.",
    ),
    Key(
        "errors",
        keys.names_with(_PATTERN).read_by(
            lambda node: {kind: _pattern(each) for kind, each in node.fields((), _ERRORS).items()}
        ),
        f"Recognises errors that labjudge can explain: {listed(_ERRORS)}.",
    ),
    Key(
        "lexer",
        NAME.read_by(_lexer),
        "Its name in Pygments. Without it, the file's name if that is one.",
    ),
    Key("keywords", NAME, "Words that the website's editor colours."),
    Key("known_names", NAME, "More words, in another colour."),
    Key("quotes", _words(Node.string), "What opens and closes a string."),
    Key("comment", NAME, "What starts a comment."),
    Key("starter", NAME, "The file that students start from. `{comment}` is an instruction."),
    Key("sample", NAME, "A program that reads a number and prints twice that.", required=True),
)


def description_files(root: Path) -> dict[str, Path]:
    """The file of each language that the course in `root` describes."""
    files = sorted((root / FOLDER).glob("[!.]*"))
    return {file.stem.lower(): file for file in files if file.suffix.lower() in (".yaml", ".yml")}


def read_description(file: Path, others: dict[str, Description]) -> Description:
    """Refuse any fault with its line and cure. `others` are the course's, as read so far."""
    name = file.stem.lower()
    if name in BUILT_IN or not re.fullmatch(r"[a-z][a-z0-9_]{0,15}", name):
        message = _(
            "{file}: name this file for its language, in at most 16 letters and digits, "
            "and not for one of: {names}."
        )
        raise UsageError(message.format(file=file, names=", ".join(BUILT_IN)))
    values = DESCRIPTION.values(read_document(file))
    given: dict[str, Any] = values.given()
    nodes = values.nodes
    if not given["suffixes"]:
        nodes["suffixes"].fail(_("Add at least one value."))
    for other, each in (_OURS | others).items():
        taken = {*each.suffixes, *each.header_suffixes}.intersection(given["suffixes"])
        if taken and other != name:
            message = _("`{suffix}` belongs to {language}. Use another suffix.")
            nodes["suffixes"].fail(message.format(suffix=min(taken), language=each.title))
    if "home" in given and given["home"][:1] != [given["tool"]]:
        nodes["home"].fail(_("Start this list with `{tool}`.").format(tool=given["tool"]))
    if given.get("build", ["{tool}"])[0] != "{tool}":
        nodes["build"].fail(_('Start the command with "{tool}", or in `run` with "{program}".'))
    if "{program}" in " ".join(given["run"]) and "{program}" not in " ".join(
        given.get("build", ())
    ):
        nodes["run"].fail(_("Nothing makes `{program}`. Add a `build` that writes it."))
    return describe(name, {"lexer": name if name in _lexers() else "text"} | given)


def read_descriptions(root: Path, wanted: Collection[str]) -> dict[str, Description]:
    """Those of the wanted languages that the course describes, which are known from now on."""
    found: dict[str, Description] = {}
    for name, file in description_files(root).items():
        if name in wanted:
            found[name] = read_description(file, found)
    add_languages(found)
    return found


def files_for(lab: Lab, root: Path) -> list[Path]:
    """The descriptions that must travel with a lab."""
    return [file for name, file in description_files(root).items() if name in lab.described]


class Choice(NamedTuple):
    """The fields of a `Lab` that are about its languages."""

    languages: tuple[str, ...]
    names_languages: bool
    unoffered: tuple[str, ...]
    described: dict[str, Description]


def read_languages(
    node: Node | None, root: Path, kinds: Collection[str], functions: dict[str, Function]
) -> Choice:
    """Read a bank's `languages`, which is `node` if it is there."""
    has_rules = any(function.rules != Rules() for function in functions.values())
    runs_main = "program" in kinds
    own = description_files(root) if runs_main or node else {}
    asked = {*kinds, *(need for each in functions.values() for need in _needs(each))}
    draws = "draws" in asked  # Fixing random numbers needs a harness.
    if node is None:
        if has_rules:
            return Choice(RULE_LANGUAGES, False, (), {})
        able = [name for name, each in BUILT_IN.items() if asked.isdisjoint(each.lacks)]
        if draws:
            return Choice(tuple(able), False, (), {})
        unoffered = tuple(name for name in SHIPPED if runs_main and name not in own)
        return Choice((*able, *own), False, unoffered, read_descriptions(root, own))
    chosen = {_name(item, root, own): item for item in node.one_or_more()}
    if not chosen:
        node.fail(_("Add at least one value."))
    if has_rules and not {*chosen}.issubset(RULE_LANGUAGES):
        node.fail(
            _("`rules` can be checked only in Python. Write `languages: [python]`, or remove them.")
        )
    described = read_descriptions(root, chosen)
    for name, item in chosen.items():
        language = (_OURS | described)[name]
        if language.commands and not runs_main:
            message = _("{language} can answer only whole programs. Take it out of this list.")
            item.fail(message.format(language=language.title))
        if lacking := asked.intersection(("draws",) if language.commands else language.lacks):
            message = _("{language} cannot answer a lab with `{what}`. Take it out of this list.")
            item.fail(message.format(language=language.title, what=min(lacking)))
    return Choice(tuple(name for name in _OURS | described if name in chosen), True, (), described)


def _needs(function: Function) -> set[str]:
    types = (function.returns, *(kind for _name, kind in function.params))
    names = {part.name for kind in types for part in kind.parts()}
    names |= {
        member.name for each in function.classes for member in each.members if member.is_special
    }
    return names | {"raises"} if function.raises else names


def _name(node: Node, root: Path, own: Collection[str]) -> str:
    word, names = node.string().lower(), dict.fromkeys([*_OURS, *own])
    known = {} if word in names else _OURS | read_descriptions(root, own)
    spelt = (name for name, each in known.items() if word in each.spellings)
    return next(spelt, None) or node.choice(names, any_case=True)
