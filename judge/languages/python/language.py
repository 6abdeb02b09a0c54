"""Python source: its names, starter files, notebooks, mutants and packages."""

import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import PathFinder

from judge.errors import JudgeFault
from judge.i18n import _
from judge.languages.base import Language, ProtectionTargets, ProtectionTrial, Stub, UnknownWord
from judge.languages.model import NOT_WRITTEN, Mutant, Source
from judge.languages.python import protections, rules
from judge.languages.registry import is_notebook
from judge.sandbox.base import Sandbox
from judge.sandbox.model import Script
from judge.sandbox.runtime import site_folders
from judge.values import NODES, Type, classes_in

HARNESS = "judge.languages.python.harness.serve"
SMALL_MODULES = ("itertools", "math", "os", "sys", "time")
"""All that most submissions import."""
_DEFINITION = re.compile(r"^[ \t]*(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*=(?!=)", re.MULTILINE)
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from|import)[ \t]+([^\n#;]*)", re.MULTILINE)
_BUILTINS = "|".join(name for name in dir(builtins) if name.islower())
# Comments and strings are matched so that nothing inside them is.
_DISGUISE = (
    r"""(?xm)\#.*
    | (?P<doc>^[ \t]*[rRuU]?)? (?P<long>'{3}|"{3}) (?s:\\.|.)*? (?P=long)
    | (?P<quote>['"]) (?:\\.|[^\\\n])*? (?P=quote)"""
    rf"| (?P<builtin>\b(?:{_BUILTINS})\b(?![ \t]*[('\"]))"
)


class Python(Language):
    sample = Source("sample.py", "def twice(n):\n    return 2 * n\n")

    def definitions(self, text: str) -> set[str]:
        return {function or name for function, name in _DEFINITION.findall(text)}

    def mentions(self, text: str) -> set[str]:
        return set(re.findall(r"\w+", " ".join(_IMPORT.findall(text))))

    def functions_starter(self, stem: str, stubs: Sequence[Stub]) -> str:
        return starter(stubs)

    def program_starter(self, stem: str, comment: str) -> str:
        return f"# {comment}\n"

    def read(self, name: str, text: str) -> Source:
        if not is_notebook(name):
            return Source(name, text)
        from judge.languages.python.notebook import read_notebook

        return read_notebook(name, text)

    def mutants(self, source: Source) -> list[Mutant]:
        from judge.languages.python.mutants import mutants

        return [] if is_notebook(source.name) else mutants(source.text)

    def normalise(self, text: str) -> str:
        return re.sub(_DISGUISE, _undisguised, text)

    def rule_word(self, written: str, packages: tuple[str, ...], required: bool) -> str:
        return (rules.read_required if required else rules.read_word)(written, packages)

    def package_name(self, written: str) -> str | None:
        name = rules.import_name(written)
        if not (all(map(str.isidentifier, name.split("."))) and name.isascii()):
            raise UnknownWord(
                _("Write the name that follows `import`, such as numpy, with no version.")
            )
        return None if name.partition(".")[0] in sys.stdlib_module_names else name

    def pip_requirements(self, packages: Iterable[str]) -> list[str]:
        return [rules.PIP_NAMES.get(name, name) for name in packages]

    def check_packages(self, packages: Iterable[str]) -> None:
        for name in packages:
            if not PathFinder.find_spec(name, [*site_folders()]):
                (wanted,) = self.pip_requirements([name])
                cure = f"{wanted} (python -m pip install {wanted})"
                raise JudgeFault("tool_missing", {"tool": name, "package": cure})

    def warm_up(self, sandbox: Sandbox, side_by_side: int = 1) -> None:
        sandbox.prestart(Script(HARNESS, SMALL_MODULES), side_by_side)

    def protection_trials(self, targets: ProtectionTargets) -> Iterator[ProtectionTrial]:
        return protections.trials(targets)


def starter(stubs: Sequence[Stub], more_types: Sequence[Type] = ()) -> str:
    kinds = [*(kind for stub in stubs for kind in stub.function.types), *more_types]
    classes = classes_in(kinds)
    imports = ["from dataclasses import dataclass\n"] if classes else []
    if any(part.array for kind in kinds for part in kind.parts()):
        imports.append("import numpy as np\n")
    top = ["\n".join(imports)] if imports else []
    return "\n\n".join([*top, *map(_class, classes), *map(_function, stubs)])


def _undisguised(found: re.Match[str]) -> str:
    if found["builtin"]:  # A variable called `sum` or `list`.
        return "v"
    return "\n" * found[0].count("\n") if found["doc"] is not None else found[0]


def _class(kind: Type) -> str:
    def annotation(part: Type) -> str:
        is_python = not any(each.array or each.name in NODES for each in part.parts())
        return str(part) if is_python else f'"{part}"'

    name, links = kind.class_name, kind.fields[len(kind.of) :]
    lines = [
        f"{field}: {annotation(part)}" for field, part in zip(kind.fields, kind.of, strict=False)
    ]
    lines += [f'{link}: "{name} | None" = None' for link in links]
    # Nodes are told apart by identity, and may be put in a set.
    top = f"@dataclass{'(eq=False)' if links else ''}\nclass {name}:\n"
    return top + "".join(f"    {line}\n" for line in lines)


def _function(stub: Stub) -> str:
    name, params = stub.function.name, stub.function.params
    types = ", ".join(f"{param}: {kind}" for param, kind in params)
    return (
        f"def {name}({', '.join(param for param, _kind in params)}):\n"
        f'    """({types}) -> {stub.function.returns}"""\n'
        f"{stub.commented('    # ')}"
        f'    raise NotImplementedError("{NOT_WRITTEN}")\n'
    )


LANGUAGE = Python()
