"""Hold what a function's code uses against the lab's rules and its allowed packages."""

import sys
from collections.abc import Sequence

from msgspec import Struct

from judge.languages.failures import locate
from judge.languages.model import Code, Signature, Task
from judge.notes import Note

_ALSO = {"loops": ("for", "while", "comprehension"), "for": ("comprehension",)}
_FORBIDDEN = {"recursion": "rule_no_recursion", "loops": "rule_no_loops"}


class Use(Struct, frozen=True, array_like=True):
    word: str
    """A construct, `sorted`, `math.sqrt`, a method as `.sort`, or `import numpy`.

    One that ends in `?` is in doubt, and the student gets the benefit of it.
    """
    file: str
    line: int


def needs_reading(task: Task) -> bool:
    return task.allowed is not None or any(f.forbid or f.require for f in task.functions)


def broken_rule(function: Signature, uses: Sequence[Use], code: Code, task: Task) -> Note | None:
    """The first, if there are several."""
    subject = {"function": code.main.name if task.runs_main else function.name}
    for use in uses:
        about = subject | locate(code, use.file, use.line)
        if word := next((word for word in function.forbid if _matches(word, use.word)), None):
            return Note(_FORBIDDEN.get(word, "rule_forbidden"), about | {"word": word})
        if (package := _outsider(use.word, task.allowed)) is not None:
            if not task.allowed:
                return Note("rule_no_packages", about | {"word": package})
            allowed = ", ".join(task.allowed)
            return Note("rule_package", about | {"word": package, "allowed": allowed})
    for word in function.require:
        if not any(_matches(word, use.word.removesuffix("?")) for use in uses):
            if word == "recursion":
                return Note("rule_recursion", subject)
            return Note(
                "rule_loop" if word == "loops" else "rule_required", subject | {"word": word}
            )
    return None


def _matches(rule: str, used: str) -> bool:
    used = used.removeprefix("import ")
    if rule.startswith("."):
        return rule[1:] in used.split(".")[1:]
    if "." in rule:
        return f"{used}.".startswith(f"{rule}.")
    return rule in used.split(".") or used in _ALSO.get(rule, ())


def _outsider(used: str, allowed: tuple[str, ...] | None) -> str | None:
    if allowed is None or not used.startswith("import "):
        return None
    name = used.removeprefix("import ")
    return None if name in allowed or name in sys.stdlib_module_names else name[:80]
