"""List what each of a lab's functions uses, itself or through the student's other code.

The code is read, not run, so tests and other labs in the same file do not count.
"""

from __future__ import annotations

import _ast
import builtins
import os
import sys

from judge.languages.python.harness import statements
from judge.languages.python.harness.loader import COMMON_MODULES
from judge.languages.python.harness.scopes import Module, Part, Scope
from judge.languages.python.harness.values import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _ast import stmt
    from collections.abc import Iterator

    Uses = dict[tuple[str, str], int]
    """A line for each word and file. The judge leaves out the files that the lab provides."""

_BUILT_IN_METHODS = {name for kind in (list, str, dict, set, int, float) for name in dir(kind)}
_MOST_HOPS = 20


def as_json(
    folder: str,
    files: list[str],
    found: list[stmt],
    functions: list[str] | None,
    common_names: bool,
) -> str:
    """What each function uses. `files` are the main file, parsed as `found`, and its helpers."""
    project = _Project(folder, files, found, functions is not None, common_names)
    fields = []
    for name in functions or ["main"]:
        roots = project.definitions(name) if functions else project.main.statements
        if roots or not functions:
            uses = (project.uses(roots) if functions else project.whole_file(roots)).items()
            rows = ",".join(f"[{quote(word)},{quote(file)},{line}]" for (word, file), line in uses)
            fields.append(f"{quote(name)}:[{rows}]")
    return "{" + ",".join(fields) + "}"


class _Links:
    """What one part leads to."""

    def __init__(self, part: Part) -> None:
        self.words = [*part.words]
        self.reaches = [member for name, member in part.members.items() if name[:2] == "__"]
        self.reaches += [part.owner] if part.owner else []
        self.calls: list[tuple[Part, int]] = []
        self.guesses: list[tuple[Part, int]] = []
        """Methods of an object whose class is not known."""


class _Project:
    def __init__(
        self, folder: str, files: list[str], found: list[stmt], imported: bool, common_names: bool
    ) -> None:
        self.main = Module(files[0], _as_loaded(found) if imported else found)
        self._modules: dict[str, Module | None] = {}
        for file in files[1:]:
            name = file.rpartition(".")[0].replace("/", ".").removesuffix(".__init__")
            self._modules[name] = _read_helper(folder, file)
            self._modules.setdefault(name.partition(".")[0], None)
        modules = [self.main, *filter(None, self._modules.values())]
        self._methods: dict[str, list[Part]] = {}
        for owner in (each for module in modules for each in module.classes):
            for name, method in owner.members.items():
                self._methods.setdefault(name, []).append(method)
        self._fields = {field for module in modules for field in module.fields}
        self._supplied = COMMON_MODULES if common_names else ()
        self._links: dict[Part, _Links] = {}

    def definitions(self, name: str) -> list[Part]:
        entry = Part(self.main.statements[0].file if self.main.statements else "")
        entry.mentions.append((self.main.scope, [name], 1))
        methods = self._methods.get(name, [])
        if methods and not self._links_of(entry).calls:
            return methods
        for each in self.main.scope.names.get(name, ()):  # A class is all of its methods.
            methods = [*methods, *(each.members.values() if isinstance(each, Part) else ())]
        is_bound = name in self.main.scope.names or self._links_of(entry).reaches
        return [entry, *methods] if is_bound else []

    def whole_file(self, roots: list[Part]) -> Uses:
        """As `uses`, with code that nothing names. Its words end in `!` if nothing can run it."""
        named = self.uses(roots)
        every = self.uses([*roots, *(p for parts in self.main.definitions.values() for p in parts)])
        if {word for word, _ in named} & {"exec", "eval", "globals", "locals", "vars", "getattr"}:
            own = (part for parts in self.main.definitions.values() for part in parts)
            return every | {(f"def {part.name}", part.file): 1 for part in own}
        unnamed = (use for use in every if use not in named)
        return named | {(f"{word}!", file): every[word, file] for word, file in unnamed}

    def uses(self, roots: list[Part]) -> Uses:
        """Each word, with a place in each file that uses it."""
        reached, seen = [*roots], {*roots}
        named = {*roots, *(part for root in roots for part, _ in self._links_of(root).calls)}
        uses: Uses = {}
        for part in reached:
            links = self._links_of(part)
            for word, line in sorted(links.words, key=lambda use: use[1]):
                if word != "several statements" or part in named:
                    uses.setdefault((word[:200], part.file), line)
            for other in links.reaches:
                if other not in seen:
                    seen.add(other)
                    reached.append(other)
        functions = {part: self._links[part] for part in reached if part.is_function}
        for file, line in _cycles({part: links.calls for part, links in functions.items()}):
            uses.setdefault(("recursion", file), line)
        for file, line in _cycles({part: to.calls + to.guesses for part, to in functions.items()}):
            uses.setdefault(("recursion?", file), line)
        return uses

    def _links_of(self, part: Part) -> _Links:
        if part not in self._links:
            links = self._links[part] = _Links(part)
            for path, line in part.imports:
                self._follow(links, path, [], line, 0)
            for scope, (name, *rest), line in part.mentions:
                self._resolve(links, scope, name, rest, line, 0)
        return self._links[part]

    def _resolve(
        self, links: _Links, scope: Scope, name: str, rest: list[str], line: int, hops: int
    ) -> None:
        while scope.outer and name not in scope.names:
            scope = scope.outer
            while scope.is_class and scope.outer:
                scope = scope.outer
        bindings = scope.names.get(name)
        if bindings is None:
            bindings = [*self._unbound(scope, name)]
        for bound in bindings:
            if isinstance(bound, str):
                self._follow(links, bound, rest, line, hops + 1)
            else:
                links.reaches.append(bound)
                links.words += [(f"def {bound.name}", line)] if bound.name else []
                links.calls += [(bound, line)] if bound.is_function and not rest else []
        if not any(isinstance(bound, str) for bound in bindings):
            own = name in ("self", "cls") or any(
                getattr(bound, "members", ()) for bound in bindings
            )
            for index, attribute in enumerate(rest):
                self._attribute(links, attribute, own and not index, line)

    def _unbound(self, scope: Scope, name: str) -> list[str]:
        """Where a name comes from that no statement binds."""
        if name == "__builtins__":
            return ["builtins"]
        for source in reversed(scope.starred) if name else ():
            if self._exports(source, name):
                return [f"{source}.{name}"]
        if hasattr(builtins, name):
            return [f"builtins.{name}"]
        if name in self._supplied:
            return [name]
        return [f"{each}.{name}" for each in self._supplied if _may_export(each, name)][:1]

    def _exports(self, source: str, name: str) -> bool:
        sources = [source]
        for each in sources:
            if module := self._modules.get(each):
                if name in module.scope.names:
                    return True
                sources += [other for other in module.scope.starred if other not in sources]
            elif _may_export(each, name):
                return True
        return False

    def _follow(self, links: _Links, path: str, rest: list[str], line: int, hops: int) -> None:
        parts = [*path.split("."), *filter(None, rest)]
        if parts[0] not in self._modules:
            links.words.append((".".join(parts).removeprefix("builtins."), line))
            links.words += [(f"import {parts[0]}", line)] if parts[0] != "builtins" else []
            return
        for cut in range(len(parts) - 1, 0, -1) if hops < _MOST_HOPS else ():
            if module := self._modules.get(".".join(parts[:cut])):
                self._resolve(links, module.scope, parts[cut], parts[cut + 1 :], line, hops)
                return

    def _attribute(self, links: _Links, name: str, of_own_object: bool, line: int) -> None:
        """Link an attribute. `xs.sort` is the list's method, even beside a student's `sort`."""
        methods = self._methods.get(name, [])
        links.reaches += methods
        links.words += [(f"def {name}", line)] if methods else []
        if of_own_object or (name not in _BUILT_IN_METHODS and (methods or name in self._fields)):
            found = links.calls if of_own_object else links.guesses
            found += [(method, line) for method in methods if method.is_function]
        elif name:
            links.words.append((f".{name}", line))


def _cycles(calls: dict[Part, list[tuple[Part, int]]]) -> Iterator[tuple[str, int]]:
    """Each place where a function is named that leads back to itself."""
    open_now: dict[Part, bool] = {}
    for first in calls:
        path = [] if first in open_now else [(first, iter(calls[first]))]
        while path:
            part, callees = path[-1]
            open_now[part] = True
            callee, line = next(callees, (None, 0))
            if callee is None:
                open_now[path.pop()[0]] = False
            elif open_now.get(callee):
                yield part.file, line
            elif callee not in open_now:
                path.append((callee, iter(calls[callee])))


def _as_loaded(found: list[stmt]) -> list[stmt]:
    """The statements, less what runs only when the file is the program."""
    kept: list[stmt] = []
    for statement in found:
        operators = getattr(getattr(statement, "test", None), "ops", [None])
        skipped = statements.is_main_guard(statement) and isinstance(operators[0], _ast.Eq)
        kept += getattr(statement, "orelse", []) if skipped else [statement]
    return kept


def _read_helper(folder: str, file: str) -> Module | None:
    try:
        with open(folder + os.sep + file, encoding="utf-8") as stream:
            return Module(file, _as_loaded(statements.parse(stream.read(), file)))
    except (SyntaxError, ValueError):
        return None  # Importing it will say so.


def _may_export(source: str, name: str) -> bool:
    module = __import__(source) if source in COMMON_MODULES else sys.modules.get(source)
    if module is None:
        return not hasattr(builtins, name)
    return name in getattr(module, "__all__", vars(module))
